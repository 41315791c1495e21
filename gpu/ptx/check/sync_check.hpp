// Finds barriers that threads reach at different places, and warp operations with wrong masks.
#pragma once

#include <span>

#include "gpu/ptx/check/reporter.hpp"

namespace warpwalk::ptx::check {

void check_barrier(Reporter& reporter, const BlockState& block, std::span<const Executed> arrivals);
void check_masks(Reporter& reporter, const Exchange& exchange);

}  // namespace warpwalk::ptx::check
