// What `warp` and `why` print of a warp's lines, as text and as JSON.
#pragma once

#include <string>
#include <string_view>

#include "app/cli/json.hpp"
#include "gpu/model/warp_lines.hpp"

namespace warpwalk {

/// A number, true or false, a string, or null for no value.
Json lane_value_json(const std::string& text);
Json lanes_json(LaneMask lanes);
Json decision_json(const Decision& decision);
/// With where it is: its step, its number among the step's lines, and its place in the source.
Json assignment_json(const RunInfo& run, const WarpLines& lines, const Assignment& assignment);

/// A row's number among those of its step, from 1.
int line_number(const WarpLines& lines, int row);
/// The text of its source line, or its instruction if the PTX has no lines.
std::string row_text(const RunInfo& run, const WarpLines& lines, int row);

}  // namespace warpwalk
