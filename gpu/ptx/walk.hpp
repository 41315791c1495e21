// Follows one warp through a launch, line by line.
#pragma once

#include <memory>

#include "gpu/model/warp_lines.hpp"
#include "gpu/ptx/buffer_map.hpp"
#include "gpu/ptx/debug_info.hpp"
#include "gpu/ptx/interpreter.hpp"

namespace warpwalk::ptx {

/// Runs the launch until the warp's block ends, which changes the launch's memory. If
/// `options.blocks` is empty, the block runs alone, unless the kernel's blocks may communicate.
/// `debug` may be null.
std::shared_ptr<const WarpLines> walk_warp(const KernelLaunch& launch, RunOptions options,
                                           const BufferMap& buffers, const DebugInfo* debug,
                                           const WarpRequest& request);

}  // namespace warpwalk::ptx
