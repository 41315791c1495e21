// Counts a launch's arithmetic, and the bytes of global memory that it asks for.
#pragma once

#include "gpu/model/launch_usage.hpp"
#include "gpu/ptx/interpreter.hpp"

namespace warpwalk::ptx {

/// Interprets every block if that takes about `budget` warp instructions or fewer, and otherwise a
/// sample of them. It changes the launch's memory.
LaunchWork count_work(const KernelLaunch& launch, RunOptions options,
                      std::uint64_t budget = 1 << 22);

}  // namespace warpwalk::ptx
