// A histogram finds a median with no sort: counts
// show which bin holds it, and the search goes on in
// that bin alone.

// Equal coordinates keep the order of their places,
// so no two keys tie.
__device__ inline uint64_t key_of(unsigned bits,
                                  int place) {
  return uint64_t(bits) << 32 | unsigned(place);
}

// Bins of one width. Rounding may move their edges,
// but never puts a larger value in an earlier bin.
struct Ruler {
  float low;
  float scale;

  __device__ int bin(unsigned bits, int bins) const {
    float along = (coordinate(bits) - low) * scale;
    return int(fminf(fmaxf(along, 0), bins - 1));
  }
};

__device__ inline Ruler ruler_of(unsigned low,
                                 unsigned high,
                                 int bins) {
  float from = coordinate(low);
  return {from, bins / (coordinate(high) - from)};
}

// `count` of a node's keys lie from `low` to `high`,
// and `rank` of those come before its median.
struct Window {
  uint64_t low;
  uint64_t high;
  int rank;
  int count;
  int gathered;  // Keys that have been copied out.
  int arrived;   // Tiles that have done so.

  __device__ bool holds(uint64_t key) const {
    return low <= key && key <= high;
  }

  // A window's bins go by the keys' bits, so a few
  // rounds part any keys, however they are spread.
  __device__ int shift(int bins) const {
    return max(0,
               65 - __clzll(high - low) - __ffs(bins));
  }

  __device__ int bin(uint64_t key, int bins) const {
    return int((key - low) >> shift(bins));
  }

  __device__ void narrow(int bin, int bins) {
    int bits = shift(bins);
    uint64_t last = (uint64_t(1) << bits) - 1;
    low += uint64_t(bin) << bits;
    if (high - low > last) high = low + last;
  }

  static constexpr ElementType type() {
    return {"Window",
            ElementType::Form::record,
            32,
            6,
            {{"low", Scalar::u64, 0},
             {"high", Scalar::u64, 8},
             {"rank", Scalar::i32, 16},
             {"count", Scalar::i32, 20},
             {"gathered", Scalar::i32, 24},
             {"arrived", Scalar::i32, 28}}};
  }
};

// The sum over the block's earlier threads.
__device__ inline int sum_before(int value) {
  __shared__ int totals[32];
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  int upto = scan_lanes(value, Add());
  if (lane == 31) totals[warp] = upto;
  __syncthreads();
  int earlier = lane < warp ? totals[lane] : 0;
  __syncthreads();
  return fold_lanes(earlier, Add()) + upto - value;
}

// A block finds the median's bin, and clears all the
// counts. One thread gets that bin, and the window's
// new rank and count; the others get -1.
__device__ inline int find_bin(int* counts, int bins,
                               Window& window) {
  int each = blocks_for(bins, blockDim.x);
  int first = threadIdx.x * each;
  int end = min(first + each, bins);
  int sum = 0;
  for (int b = first; b < end; ++b) sum += counts[b];
  int rank = window.rank - sum_before(sum);
  int bin = -1;
  if (0 <= rank && rank < sum) {
    for (bin = first; rank >= counts[bin]; ++bin)
      rank -= counts[bin];
    window.rank = rank;
    window.count = counts[bin];
  }
  for (int b = first; b < end; ++b) counts[b] = 0;
  return bin;
}
