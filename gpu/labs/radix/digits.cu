// Radix sort, several bits at a time: count each
// digit, scan the counts, and scatter stably.
#include "bits.cuh"

struct Digit {
  int shift;
  int mask;

  template <class Key>
  __device__ int operator()(Key key) const {
    return sortable(key) >> shift & mask;
  }
};

// The counts are laid out digit by digit, so that
// one scan gives where each block's keys of each
// digit begin.
template <class Key>
__global__ void histogram(Span<const Key> keys,
                          Span<int> counts,
                          Shared<int> bins,
                          Digit digit_of) {
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  for (int d = t; d < bins.size(); d += blockDim.x)
    bins[d] = 0;
  __syncthreads();  // Empty

  if (i < keys.size()) {
    int digit = digit_of(keys[i]);
    atomicAdd(&bins[digit], 1);
  }
  __syncthreads();  // Count

  for (int d = t; d < bins.size(); d += blockDim.x)
    counts[d * gridDim.x + blockIdx.x] = bins[d];
}

// An atomic would assign places in any order. To be
// stable, a key counts the equal digits before it.
template <class Key>
__global__ void scatter(Span<Key> keys, Span<int> index,
                        Span<const Key> old_keys,
                        Span<const int> old_index,
                        Span<const int> starts,
                        Shared<int> digits,
                        Digit digit_of) {
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  bool real = i < keys.size();
  if (real) digits[t] = digit_of(old_keys[i]);
  __syncthreads();  // Digits

  if (!real) return;
  int digit = digits[t];
  int place = starts[digit * gridDim.x + blockIdx.x];
  for (int other = 0; other < t; ++other)
    place += digits[other] == digit;
  keys[place] = old_keys[i];
  index[place] = old_index[i];
}

template <class Key>
void sort(Run& run, Buffer<Key> keys,
          Buffer<int> index) {
  int n = keys.size();
  int bits = run.setting("bits");
  int block = run.setting("block");
  int bins = blocks_for(n, block) << bits;
  unsigned varying = varying_bits(run, keys);
  auto counts = run.allocate<int>("counts", bins);
  auto starts = run.allocate<int>("starts", bins);
  auto old_keys = run.allocate<Key>("old_keys", n);
  auto old_index =
      run.allocate<int>("old_index", n, Role::tags);

  for (int shift = 0; shift < 32; shift += bits) {
    Digit digit{shift, (1 << bits) - 1};
    if (!(varying >> shift & digit.mask)) continue;
    run.phase("Digit {}", shift / bits);
    run.digit(shift, bits);
    run.launch_for<histogram<Key>>(
        n, keys, counts,
        run.shared<int>("bins", 1 << bits), digit);
    run.exclusive_scan(counts, starts);
    run.swap(keys, old_keys);
    run.swap(index, old_index);
    int cells = min(block, next_power_of_two(n));
    run.launch_for<scatter<Key>>(
        n, keys, index, old_keys, old_index, starts,
        run.shared<int>("digits", cells), digit);
  }
}
