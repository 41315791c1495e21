// A block ranks its points along one axis. With as
// many bins as points, most bins hold one or two, and
// a point need only compare itself with those.
constexpr int held = 8;  // Points for each thread.
constexpr int crowded_bin = 96;

// A bitonic network takes the same time for any keys.
template <int size>
__device__ void sort_keys(uint64_t* keys) {
  for (int run = 2; run <= size; run *= 2) {
    for (int stride = run / 2; stride; stride /= 2) {
#pragma unroll
      for (int k = 0; k < held / 2; ++k) {
        int pair = k * (size / held) + threadIdx.x;
        int i = 2 * pair - (pair & (stride - 1));
        uint64_t a = keys[i];
        uint64_t b = keys[i + stride];
        if ((a > b) == bool(i & run)) continue;
        keys[i] = b;
        keys[i + stride] = a;
      }
      __syncthreads();
    }
  }
}

// Turns counts into starts. Is any bin crowded?
__device__ inline bool scan_bins(unsigned* bins) {
  struct alignas(16) Stretch {
    unsigned counts[held];
  };
  Stretch own = ((Stretch*)bins)[threadIdx.x];
  unsigned sum = 0;
  unsigned most = 0;
  for (unsigned count : own.counts) {
    sum += count;
    most = max(most, count);
  }
  unsigned start = sum_before(sum);
  // A bin's start and its count share a word.
  for (unsigned& count : own.counts) {
    unsigned word = start << 16 | count;
    start += count;
    count = word;
  }
  ((Stretch*)bins)[threadIdx.x] = own;
  return __syncthreads_or(most > crowded_bin);
}

// Fills `ranks`, and `sorted` with the coordinates by
// rank. Until then, `sorted` holds the bins.
template <int size>
__device__ void rank_points(int (&ranks)[held],
                            unsigned* sorted,
                            uint64_t* keys,
                            const unsigned* column,
                            int count) {
  constexpr int threads = size / held;
  __shared__ unsigned lows[32];
  __shared__ unsigned highs[32];
  int t = threadIdx.x;
  auto each_held = [&](auto use) {
#pragma unroll
    for (int k = 0; k < held; ++k)
      if (k * threads + t < count)
        use(k, k * threads + t);
  };
  unsigned bits[held];
  unsigned low = ~0u;
  unsigned high = 0;
#pragma unroll
  for (int k = 0; k < held; ++k) {
    bits[k] = column[min(k * threads + t, count - 1)];
    low = min(low, bits[k]);
    high = max(high, bits[k]);
    sorted[k * threads + t] = 0;
  }
  low = fold_lanes(low, Least());
  high = fold_lanes(high, Most());
  if (t % 32 == 0) {
    lows[t / 32] = low;
    highs[t / 32] = high;
  }
  __syncthreads();
  low = fold_lanes(lows[t % (threads / 32)], Least());
  high = fold_lanes(highs[t % (threads / 32)], Most());
  if (low == high) {
    each_held([&](int k, int i) {
      ranks[k] = i;
      sorted[i] = low;
    });
    return __syncthreads();
  }

  Ruler ruler = ruler_of(low, high, size);
  unsigned bins[held] = {};
  each_held([&](int k, int) {
    bins[k] = ruler.bin(bits[k], size);
    ranks[k] = atomicAdd(&sorted[bins[k]], 1u);
  });
  __syncthreads();

  if (scan_bins(sorted)) {
#pragma unroll
    for (int k = 0; k < held; ++k) {
      int i = k * threads + t;
      keys[i] = key_of(i < count ? bits[k] : ~0u, i);
    }
    __syncthreads();
    sort_keys<size>(keys);
    each_held([&](int, int i) {
      sorted[unsigned(keys[i])] = i;
    });
    __syncthreads();
    each_held(
        [&](int k, int i) { ranks[k] = sorted[i]; });
    __syncthreads();
  } else {
    each_held([&](int k, int i) {
      bins[k] = sorted[bins[k]];
      keys[(bins[k] >> 16) + ranks[k]] =
          key_of(bits[k], i);
    });
    __syncthreads();
    each_held([&](int k, int i) {
      ranks[k] = bins[k] >> 16;
      const uint64_t* other = keys + ranks[k];
      int others = bins[k] & 0xFFFF;
      if (others == 1) return;
#pragma unroll 1
      for (; others > 0; --others)
        ranks[k] += *other++ < key_of(bits[k], i);
    });
  }
  each_held(
      [&](int k, int) { sorted[ranks[k]] = bits[k]; });
}
