// Turns CUDA's error codes into messages, with a remedy for the common ones.
#include "gpu/device/cuda/check.hpp"

#include <fmt/core.h>

#include "gpu/base/error.hpp"
#include "gpu/base/remedies.hpp"

namespace warpwalk::cuda {
namespace {

int compute_capability() {
  int major = 0;
  int minor = 0;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0), "querying the GPU");
  check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0), "querying the GPU");
  return 10 * major + minor;
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  const auto message = [&](const char* remedy) {
    return fmt::format("CUDA failed while {}: {}. {}", doing, cudaGetErrorString(status), remedy);
  };
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message(remedy::gpu_memory));
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
      status == cudaErrorInvalidKernelImage)
    throw Unavailable(message(remedy::no_code_for(compute_capability())));
  if (status == cudaErrorUnsupportedPtxVersion) throw Unavailable(message(remedy::newer_ptx));
  // A sticky error has destroyed the context, and every later call returns it too.
  const bool is_sticky = cudaDeviceSynchronize() != cudaSuccess;
  cudaGetLastError();
  if (is_sticky) throw DeviceLost(message(remedy::lost_gpu));
  throw Unavailable(message("Try again, or use --device cpu."));
}

}  // namespace warpwalk::cuda
