// Answers a probe by interpreting a launch, with the data flow through its registers.
#pragma once

#include "gpu/model/events.hpp"
#include "gpu/ptx/buffer_map.hpp"
#include "gpu/ptx/interpreter.hpp"

namespace warpwalk::ptx {

/// Runs as many of the launch's blocks as the probe needs, which changes the launch's memory.
/// `Probe::stop` is not for this function: use `RunOptions::stop_at_barrier`.
Observation observe_launch(const KernelLaunch& launch, RunOptions options, const BufferMap& buffers,
                           const Probe& probe);

}  // namespace warpwalk::ptx
