// Launches a kernel. A user's compiled file has its own copy of this, and of the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include "gpu/device/launch.hpp"

namespace warpwalk::cuda {

/// `shared_bytes` includes the supervisor's bytes. Returns a `cudaError_t`.
inline int launch_kernel(const Launch& launch, int shared_bytes, void* stream) {
  constexpr int default_limit = 48 * 1024;
  if (shared_bytes > default_limit) {
    if (const cudaError_t refusal = cudaFuncSetAttribute(
            launch.code, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes))
      return refusal;
  }
  return cudaLaunchKernel(launch.code, ::dim3(launch.grid.x, launch.grid.y, launch.grid.z),
                          ::dim3(launch.block.x, launch.block.y, launch.block.z), launch.arguments,
                          shared_bytes, static_cast<cudaStream_t>(stream));
}

}  // namespace warpwalk::cuda
