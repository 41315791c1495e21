// CUDA's error codes, in words. The runtime's codes have the driver's numbers.
#pragma once

#include <fmt/core.h>

#include <string>

#include "gpu/capture/recorder/driver.hpp"

namespace warpwalk::recorder {

/// Whether a kernel has failed as it ran, which leaves its context unusable.
inline bool is_kernel_fault(CUresult error) {
  return error == CUDA_ERROR_ILLEGAL_ADDRESS || error == CUDA_ERROR_LAUNCH_TIMEOUT ||
         error == CUDA_ERROR_ASSERT ||
         (error >= CUDA_ERROR_HARDWARE_STACK_ERROR && error <= CUDA_ERROR_LAUNCH_FAILED);
}

inline std::string error_text(CUresult error) {
  const char* text = nullptr;
  if (!driver().error_text.succeeds(error, &text))
    return fmt::format("error {} of cudaError_t", static_cast<int>(error));
  return fmt::format("{} (error {})", text, static_cast<int>(error));
}

}  // namespace warpwalk::recorder
