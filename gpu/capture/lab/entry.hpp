// What a compiled lab calls in Warpwalk's library, which is the stand-in runtime or the GPU's.
#pragma once

#include "gpu/kernel/recorder.hpp"

#define WARPWALK_LAB_CALL extern "C" __attribute__((visibility("default")))

namespace warpwalk::lab {

/// The lab's own CUDA runtime, which alone knows its kernels and variables. Each call returns a
/// `cudaError_t`.
struct CudaCalls {
  /// Loads the kernel, so that this is not timed, and allows it that much shared memory. It also
  /// gives the kernel's registers and static shared memory.
  int (*prepare)(const void* kernel, int shared_bytes, int* registers, int* static_shared_bytes);
  int (*launch)(const void* kernel, const Shape& shape, void** arguments, void* stream);
  int (*find_variable)(void** address, const void* shadow);
};

}  // namespace warpwalk::lab

/// Runs `host` for the job in the file at `job_path`, and returns the exit status.
WARPWALK_LAB_CALL int warpwalk_lab_main(const char* job_path, void (*host)(warpwalk::Recorder&),
                                        const warpwalk::lab::CudaCalls* calls);
WARPWALK_LAB_CALL void* warpwalk_lab_pointer(int buffer);

// On a GPU, the linker sends the lab's calls of its runtime to these.

/// Names are mangled.
WARPWALK_LAB_CALL void warpwalk_lab_kernel(const void* kernel, const char* name);
WARPWALK_LAB_CALL void warpwalk_lab_alias(const void* handle, const void* kernel);
WARPWALK_LAB_CALL void warpwalk_lab_variable(const void* shadow, const char* name);
WARPWALK_LAB_CALL void warpwalk_lab_allocated(void* address, std::size_t bytes);
WARPWALK_LAB_CALL void warpwalk_lab_freed(void* address);
WARPWALK_LAB_CALL int warpwalk_lab_launch(const void* handle, const warpwalk::Shape& shape,
                                          void** arguments);
