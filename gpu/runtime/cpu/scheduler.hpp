// Runs a kernel's grid on the CPU.
#pragma once

#include "gpu/runtime/launch.hpp"
#include "gpu/runtime/progress.hpp"

namespace warpwalk::cpu {

/// Spreads the blocks over the cores. Throws `Cancelled` with the launch half done.
void run_grid(const Launch& launch, const Progress& progress);

}  // namespace warpwalk::cpu
