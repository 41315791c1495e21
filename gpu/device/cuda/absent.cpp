// Replaces the CUDA device in a build without the CUDA Toolkit.
#include "gpu/base/error.hpp"
#include "gpu/device/device.hpp"

namespace warpwalk {

std::vector<std::string> cuda_device_names() { return {}; }

std::unique_ptr<Device> open_cuda_device() {
  throw Unavailable(
      "This build has no CUDA. For the GPU path, install NVIDIA's driver and the CUDA Toolkit 12 "
      "or 13, put nvcc on the PATH, and build Warpwalk from source with ./run.");
}

}  // namespace warpwalk
