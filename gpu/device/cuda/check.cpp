// Words CUDA's errors, with a remedy for the usual ones.
#include "gpu/device/cuda/check.hpp"

#include <fmt/core.h>

#include "gpu/base/error.hpp"
#include "gpu/base/remedies.hpp"

namespace warpwalk::cuda {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  const auto message = [&](const char* remedy) {
    return fmt::format("CUDA failed while {}: {}. {}", doing, cudaGetErrorString(status), remedy);
  };
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message(remedy::gpu_memory));
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
      status == cudaErrorInvalidKernelImage)
    throw Unavailable(message(remedy::no_kernel_image));
  if (status == cudaErrorUnsupportedPtxVersion) throw Unavailable(message(remedy::old_driver));
  // An error that has ended the context comes back from every call after it.
  const bool lasts = cudaDeviceSynchronize() != cudaSuccess;
  cudaGetLastError();
  if (lasts) throw DeviceLost(message(remedy::lost_gpu));
  throw Unavailable(message("Try again, or use --device cpu."));
}

}  // namespace warpwalk::cuda
