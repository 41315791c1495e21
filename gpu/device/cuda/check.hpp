// Turns a failed CUDA call into an exception at the call site.
#pragma once

#include <cuda_runtime_api.h>

namespace warpwalk::cuda {

/// `doing` completes "CUDA failed while ...". The error is cleared, so no later call reports it.
void check(cudaError_t status, const char* doing);

/// Owns a stream that does not synchronize with the default stream.
class Stream {
 public:
  Stream() {
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream");
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(stream_); }

  cudaStream_t get() const { return stream_; }
  void wait() const { check(cudaStreamSynchronize(stream_), "waiting for the GPU"); }

 private:
  cudaStream_t stream_ = nullptr;
};

}  // namespace warpwalk::cuda
