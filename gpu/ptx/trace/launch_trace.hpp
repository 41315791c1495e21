// Answers a probe by interpreting a launch, with the data flow through its registers.
#pragma once

#include "gpu/model/events.hpp"
#include "gpu/ptx/buffer_map.hpp"
#include "gpu/ptx/interpreter.hpp"

namespace warpwalk::ptx {

/// Runs as many of the launch's blocks as the probe needs, which changes the launch's memory. If
/// `options.blocks` is not empty, no others are run.
///
/// A probe with `threads` gets their warps' accesses with the reads behind each write. One with
/// only `cells` gets the accesses to those and no `DataFlow::parts`.
Observation observe_launch(const KernelLaunch& launch, RunOptions options, const BufferMap& buffers,
                           const Probe& probe);

}  // namespace warpwalk::ptx
