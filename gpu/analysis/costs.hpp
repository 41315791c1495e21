// Measures what the stages of a run cost.
#pragma once

#include "gpu/model/run_source.hpp"

namespace warpwalk {

/// Measures the stages in [first, last) that are not yet in `costs`.
void measure_costs(RunSource& source, int first, int last, Costs& costs);

}  // namespace warpwalk
