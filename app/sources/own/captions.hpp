// Words the steps of code that nobody has written captions for.
#pragma once

#include "gpu/labs/lab.hpp"

namespace warpwalk {

StepText describe_own_step(const StepFacts& facts);

}  // namespace warpwalk
