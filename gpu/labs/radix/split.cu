// Radix sort, a bit at a time from the lowest. Each
// pass is stable, so it keeps the order that the
// passes before it have made among equal bits.
#include "bits.cuh"

template <class Key>
__global__ void flag_zeros(Span<const Key> keys,
                           Span<int> is_zero, int bit) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= keys.size()) return;
  is_zero[i] = (sortable(keys[i]) >> bit & 1) == 0;
}

// Zeros go to the front, and ones behind them all.
// A key that is not a zero before cell i is a one.
template <class Key>
__global__ void split(Span<Key> keys, Span<int> index,
                      Span<const Key> old_keys,
                      Span<const int> old_index,
                      Span<const int> is_zero,
                      Span<const int> zeros,
                      int all_zeros) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= keys.size()) return;
  // Reads that come before any write are all under
  // way at once.
  Key key = old_keys[i];
  int origin = old_index[i];
  int place = zeros[i];
  if (!is_zero[i]) place = all_zeros + (i - place);
  keys[place] = key;
  index[place] = origin;
}

template <class Key>
void sort(Run& run, Buffer<Key> keys,
          Buffer<int> index) {
  int n = keys.size();
  unsigned varying = varying_bits(run, keys);
  auto is_zero = run.allocate<int>("is_zero", n);
  auto zeros = run.allocate<int>("zeros", n);
  auto old_keys = run.allocate<Key>("old_keys", n);
  auto old_index =
      run.allocate<int>("old_index", n, Role::tags);

  for (int bit = 0; bit < 32; ++bit) {
    if (!(varying >> bit & 1)) continue;
    run.phase("Bit {}", bit);
    run.digit(bit, 1);
    run.launch_for<flag_zeros<Key>>(n, keys, is_zero,
                                    bit);
    int all_zeros = run.exclusive_scan(is_zero, zeros);
    // A scatter cannot work in place.
    run.swap(keys, old_keys);
    run.swap(index, old_index);
    run.launch_for<split<Key>>(n, keys, index, old_keys,
                               old_index, is_zero,
                               zeros, all_zeros);
  }
}
