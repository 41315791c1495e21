// Checks a launch, interprets it and records it.
#pragma once

#include "gpu/capture/standin/runtime.hpp"

namespace warpwalk::standin {

struct LaunchRequest {
  dim3 grid;
  dim3 block;
  std::size_t shared;
  cudaStream_t stream;
  bool is_cooperative = false;
};

/// `arguments` has the address of each. A fault is recorded, and left in the context.
void launch_kernel(Runtime& runtime, const void* stub, const LaunchRequest& request,
                   const void* const* arguments, Place place);

/// How many blocks of a kernel fit on one multiprocessor.
int resident_blocks(const ProgramKernel& kernel, std::int64_t threads, std::size_t dynamic_shared);

}
