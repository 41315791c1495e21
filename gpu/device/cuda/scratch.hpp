// Makes a device-wide CUB call: first to query the size of its scratch memory, then to run it.
#pragma once

#include "gpu/device/cuda/check.hpp"
#include "gpu/device/memory.hpp"

namespace warpwalk::cuda {

/// `call` takes the scratch memory, its size and the stream.
template <class Call>
void with_scratch(Device& device, const char* doing, Call call) {
  auto* stream = static_cast<cudaStream_t>(device.stream());
  std::size_t bytes = 0;
  check(call(nullptr, bytes, stream), doing);
  const Memory scratch(device, bytes + 1);
  check(call(scratch.data(), bytes, stream), doing);
}

}  // namespace warpwalk::cuda
