// Names for steps that still mean the same at another size.
#pragma once

#include <string>
#include <string_view>

#include "gpu/model/run_info.hpp"

namespace warpwalk {

/// `name` is a number, "end", a phase's title for its last step, or "TITLE #N" for its nth; #0 is
/// the step before the phase. Throws `BadInput`, saying what the run has.
int find_step(const RunInfo& run_info, std::string_view name);

std::string name_step(const RunInfo& run_info, int step);

}  // namespace warpwalk
