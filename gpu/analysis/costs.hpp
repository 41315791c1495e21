// Measures what the stages of a run cost.
#pragma once

#include "gpu/model/run_source.hpp"

namespace warpwalk {

/// Measures the stages of [first, last) that `costs` lacks.
void measure_costs(RunSource& source, int first, int last, Costs& costs);

}  // namespace warpwalk
