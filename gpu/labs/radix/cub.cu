// The sort to use in real work. `sort_pairs` is
// cub::DeviceRadixSort::SortPairs, which takes 8 bits
// a pass, and scans by look-back as it scatters.
#include "gpu/runtime/cuda/untraced.cuh"
#include "sortable.cuh"

inline void sort(Run& run, Buffer<unsigned> keys,
                 Buffer<int> index) {
  run.sort_pairs(keys, index);
}

// CUB takes floats too, but puts a NaN whose sign is
// set first. So other keys are sorted by their bits.
template <class Key>
__global__ void to_bits(unsigned* bits, const Key* keys,
                        int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) bits[i] = sortable(keys[i]);
}

template <class Key>
__global__ void gather(Key* keys, const Key* old_keys,
                       const int* index, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) keys[i] = old_keys[index[i]];
}

template <class Key>
void sort(Run& run, Buffer<Key> keys,
          Buffer<int> index) {
  int n = keys.size();
  Shape all{blocks_for(n, 256), 256};
  auto bits = run.allocate<unsigned>("bits", n);
  run.launch_raw<to_bits<Key>>(all, bits, keys, n);
  run.sort_pairs(bits, index);
  auto old_keys = run.allocate<Key>("old_keys", n);
  run.swap(keys, old_keys);
  run.launch_raw<gather<Key>>(all, keys, old_keys,
                              index, n);
}
