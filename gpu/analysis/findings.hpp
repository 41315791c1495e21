// What is wrong with a run, in sentences that a student can follow.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/analysis/run_analysis.hpp"

namespace warpwalk {

/// Runs the checker and the reference. If a fault makes the result wrong, the run is also compared
/// with the correct run.
Findings examine(RunAnalysis& analysis);

}  // namespace warpwalk
