// The list of views, and which of them suit a run.
#pragma once

#include <string_view>
#include <vector>

#include "app/views/view.hpp"

namespace warpwalk {

/// In their order on the screen, from the top.
const std::vector<ViewType>& view_types();

/// Throws `BadInput`, listing the views, if none has this name.
const ViewType& view_named(std::string_view name);

ViewSet possible_views(const RunInfo& run);
ViewSet default_views(const RunInfo& run);
/// The user's chosen views that apply to the run, or else the default views.
ViewSet shown_views(const State& state, const RunInfo& run);

}  // namespace warpwalk
