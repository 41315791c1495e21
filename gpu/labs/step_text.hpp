// The label, caption and phase of a step of a lab.
#pragma once

#include "gpu/labs/fault.hpp"

namespace warpwalk {

/// `fault` and `trace` may be null.
StepText describe_lab_step(const Lab& lab, const Fault* fault, const RunInfo& run, int step,
                           const Trace* trace);

}  // namespace warpwalk
