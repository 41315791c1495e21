// The CUB calls behind the library steps. With null `scratch`, each only sets `scratch_bytes`.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace warpwalk::cuda {

/// Two arrays of the same size. A sort swaps them if its result ends up in `spare`.
template <class T>
struct BufferPair {
  T* current;
  T* spare;
};

/// For keys of 32 and of 64 bits.
template <class Key>
cudaError_t sort_pairs(void* scratch, std::size_t& scratch_bytes, BufferPair<Key>& keys,
                       BufferPair<int>& values, int count, int bits, cudaStream_t stream);

cudaError_t exclusive_scan(void* scratch, std::size_t& scratch_bytes, const int* input, int* output,
                           int count, cudaStream_t stream);

/// Fails if the build holds no code that this GPU can run.
cudaError_t probe_kernel_image();

}  // namespace warpwalk::cuda
