// Words CUDA's errors, with a remedy for the usual ones.
#include "gpu/runtime/cuda/check.hpp"

#include <fmt/core.h>

#include "gpu/runtime/error.hpp"

namespace warpwalk::cuda {
namespace {

std::string remedy(cudaError_t status) {
  switch (status) {
    case cudaErrorMemoryAllocation:
      return "Use a smaller size, or close other programs that use the GPU.";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return "This build has no code for this GPU: delete the build folder and start ./run again.";
    default:
      return "Start Warpwalk again, or use --device cpu.";
  }
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  const std::string message = fmt::format("CUDA failed while {}: {}. {}", doing,
                                          cudaGetErrorString(status), remedy(status));
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw Unavailable(message);
}

}  // namespace warpwalk::cuda
