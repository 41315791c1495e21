// What is needed to run a stage again: its compiled code and its arguments.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "gpu/kernel/recorder.hpp"

namespace warpwalk {

/// How a run's launches are executed.
struct ExecutionPolicy {
  ThreadOrder order;
  /// The code may have bugs. Its kernels are always supervised, a launch that CUDA would reject is
  /// recorded as failed, and small launches are treated as nondeterministic.
  bool broken = false;
  bool unrepeatable = false;  ///< Large launches are treated as nondeterministic too.
};

struct NativeCall {
  std::string name;
  bool runs = false;  ///< False for a stage with no work, and for a refused launch.
  bool unordered = false;
  ExecutionPolicy policy;
  KernelCode code;
  LibraryCall library = nullptr;
  Extent grid;
  Extent block;
  int raw_shared_bytes = 0;
  std::vector<Argument> arguments;

  /// Null if no argument names the buffer.
  const Argument* argument_for(int buffer) const {
    const auto found = std::ranges::find(arguments, buffer, &Argument::buffer);
    return buffer < 0 || found == arguments.end() ? nullptr : &*found;
  }
};

}  // namespace warpwalk
