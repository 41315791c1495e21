// The CUB calls of the library steps. They share one file, because CUB is slow to compile.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "gpu/device/cuda/library.hpp"

namespace warpwalk::cuda {
namespace {

__global__ void do_nothing() {}

}  // namespace

template <class Key>
cudaError_t sort_pairs(void* scratch, std::size_t& scratch_bytes, BufferPair<Key>& keys,
                       BufferPair<int>& values, int count, int bits, cudaStream_t stream) {
  cub::DoubleBuffer<Key> key_pair(keys.current, keys.spare);
  cub::DoubleBuffer<int> value_pair(values.current, values.spare);
  const cudaError_t status = cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes, key_pair,
                                                             value_pair, count, 0, bits, stream);
  keys = {key_pair.Current(), key_pair.Alternate()};
  values = {value_pair.Current(), value_pair.Alternate()};
  return status;
}

template cudaError_t sort_pairs(void*, std::size_t&, BufferPair<unsigned>&, BufferPair<int>&, int,
                                int, cudaStream_t);
template cudaError_t sort_pairs(void*, std::size_t&, BufferPair<std::uint64_t>&, BufferPair<int>&,
                                int, int, cudaStream_t);

cudaError_t exclusive_scan(void* scratch, std::size_t& scratch_bytes, const int* input, int* output,
                           int count, cudaStream_t stream) {
  return cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, input, output, count, stream);
}

cudaError_t probe_kernel_image() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, do_nothing);
}

}  // namespace warpwalk::cuda
