// Replaces the CUDA device in a build without the CUDA Toolkit.
#include "gpu/base/error.hpp"
#include "gpu/device/device.hpp"
#include "gpu/device/gpu_limits.hpp"

namespace warpwalk {
namespace {

Unavailable no_cuda() {
  return Unavailable(
      "This build has no CUDA. For the GPU path, install NVIDIA's driver and the CUDA Toolkit 12 "
      "or 13, put nvcc on the PATH, and build Warpwalk from source with ./run.");
}

}  // namespace

std::vector<std::string> cuda_device_names() { return {}; }

std::unique_ptr<Device> open_cuda_device() { throw no_cuda(); }

const Gpu& cuda_gpu() { throw no_cuda(); }

KernelUsage cuda_kernel_usage(const void* /*kernel*/) { throw no_cuda(); }

int cuda_resident_blocks(const void* /*kernel*/, int /*threads*/, int /*dynamic_shared_bytes*/) {
  throw no_cuda();
}

}  // namespace warpwalk
