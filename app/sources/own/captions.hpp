// Generates step captions for a user's own code.
#pragma once

#include "gpu/labs/lab.hpp"

namespace warpwalk {

StepText describe_own_step(const StepFacts& facts);

}  // namespace warpwalk
