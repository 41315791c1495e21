// Step names that keep their meaning at another size.
#pragma once

#include <string>
#include <string_view>

#include "gpu/model/run_info.hpp"

namespace warpwalk {

/// `name` is a number, "end", a phase's title (its last step), or "TITLE #N" (its nth step, where
/// #0 is the step before the phase). Throws `BadInput`, listing the valid names.
int find_step(const RunInfo& run_info, std::string_view name);

std::string name_step(const RunInfo& run_info, int step);

}  // namespace warpwalk
