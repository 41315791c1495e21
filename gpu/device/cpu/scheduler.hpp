// Runs a kernel's grid on the CPU.
#pragma once

#include "gpu/base/progress.hpp"
#include "gpu/device/launch.hpp"

namespace warpwalk::cpu {

/// Spreads the blocks over the cores. Throws `Cancelled` with the launch half done.
void run_grid(const Launch& launch, const Progress& progress);

}  // namespace warpwalk::cpu
