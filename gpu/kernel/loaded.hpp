// Turns a user's file into a library that Warpwalk can load. See app/sources/own/compiler.cpp.
#pragma once

#include "gpu/kernel/porting.hpp"

#define WARPWALK_EXPORT extern "C" __attribute__((visibility("default")))

#ifdef __CUDACC__
#include "gpu/device/cuda/launcher.hpp"

WARPWALK_EXPORT int warpwalk_launcher(const warpwalk::Launch& launch, int shared_bytes,
                                      void* stream) {
  return warpwalk::cuda::launch_kernel(launch, shared_bytes, stream);
}
#else
/// The compiler calls this instead of doing an integer division by zero.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void __ubsan_handle_divrem_overflow(void* data, void* /*dividend*/, void* /*divisor*/) {
  struct Location {
    const char* file;
    unsigned line;
  };
  const Location& at = *static_cast<const Location*>(data);
  const char* slash = std::strrchr(at.file, '/');
  fprintf(stderr, "\nwarpwalk: %s:%u: Integer division by zero.\n",
          slash != nullptr ? slash + 1 : at.file, at.line);
  _Exit(1);
}
#endif

/// Closes the namespace that wraps the user's file.
#define WARPWALK_END_OF_FILE                               \
  WARPWALK_EXPORT void warpwalk_host(Recorder& recorder) { \
    Run run(recorder);                                     \
    start(run);                                            \
  }                                                        \
  }
