// What the tuned single-pass kernels share: 16-byte
// loads, and a look-back by a whole warp.
constexpr unsigned full_warp = 0xFFFFFFFF;

// As much as one instruction can load.
template <class T>
struct alignas(16) Pack {
  static constexpr int size = 16 / sizeof(T);
  T cells[size];
};

// The pack at cell `i`, with `filler` past the end.
template <class T>
__device__ Pack<T> load_pack(const T* in, int i, int n,
                             T filler) {
  if (i + Pack<T>::size <= n)
    return *reinterpret_cast<const Pack<T>*>(in + i);
  Pack<T> pack;
#pragma unroll
  for (int k = 0; k < pack.size; ++k)
    pack.cells[k] = i + k < n ? in[i + k] : filler;
  return pack;
}

// A warp copies its stretch straight to shared
// memory. That holds more than registers can, so
// more loads are under way while other tiles wait.
template <class T, int packs>
__device__ void fetch(Pack<T> (&stretch)[packs],
                      const T* in, int first, int n,
                      T filler) {
  constexpr int size = Pack<T>::size;
  int lane = threadIdx.x % 32;
  if (first + packs * size <= n) {
#pragma unroll
    for (int p = 0; p < packs; p += 32)
      __pipeline_memcpy_async(
          &stretch[p + lane],
          in + first + (p + lane) * size, 16);
    __pipeline_commit();
    __pipeline_wait_prior(0);
  } else {
#pragma unroll
    for (int p = lane; p < packs; p += 32)
      stretch[p] =
          load_pack(in, first + p * size, n, filler);
  }
  __syncwarp();
}

// How many cells before their tile the loads begin:
// a small part of this GPU's L2 cache.
template <class T>
int cells_ahead() {
  int bytes = 0;
  cudaDeviceGetAttribute(&bytes, cudaDevAttrL2CacheSize,
                         0);
  return bytes / 24 / 128 * 128 / sizeof(T);
}

// A warp brings a later tile's stretch into the L2
// cache. Memory then stays busy while tiles wait, and
// no tile holds the others up with a slow load.
template <int packs, class T>
__device__ void prefetch(const T* in, int first,
                         int n) {
  constexpr int size = Pack<T>::size;
  if (first + packs * size > n) return;
  for (int p = threadIdx.x % 32 * 4; p < packs;
       p += 128)
    asm volatile("prefetch.global.L2 [%0];"
                 :
                 : "l"(in + first + p * size));
}

template <class T, class Combine>
__device__ T fold_lanes(T value, Combine op) {
  for (int gap = 16; gap > 0; gap /= 2)
    value = op(value,
               __shfl_xor_sync(full_warp, value, gap));
  return value;
}

template <class T, class Combine>
__device__ T scan_lanes(T value, Combine op) {
  for (int gap = 1; gap < 32; gap *= 2) {
    T left = __shfl_up_sync(full_warp, value, gap);
    if (threadIdx.x % 32 >= gap)
      value = op(left, value);
  }
  return value;
}

struct Add {
  int identity = 0;
  __device__ int operator()(int a, int b) const {
    return a + b;
  }
};

// A tile's state and its value share one word, so a
// reader sees both or neither, and needs no fence.
enum State : unsigned {
  waiting,
  has_total,
  has_prefix
};

template <class T>
struct News {
  T value;
  State state;
};

template <class T>
__device__ void publish(uint64_t* cell, News<T> news) {
  uint64_t word;
  memcpy(&word, &news, sizeof word);
  *(volatile uint64_t*)cell = word;
}

template <class T>
__device__ News<T> news_of(uint64_t* states, int tile,
                           T identity) {
  News<T> news{identity, has_prefix};
  if (tile < 0) return news;
  uint64_t word = *(volatile uint64_t*)&states[tile];
  memcpy(&news, &word, sizeof word);
  return news;
}

__global__ void reset(uint64_t* states, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) states[i] = waiting;
}

inline Buffer<uint64_t> waiting_tiles(Run& run,
                                      int count) {
  auto states = run.allocate<uint64_t>("states", count);
  run.launch_raw<reset>({blocks_for(count, 256), 256},
                        states, count);
  return states;
}

// One warp finds what lies before a tile that has
// published its total, 32 tiles at a glance. Blocks
// start in order, so all those tiles are running.
template <class T, class Combine>
__device__ T look_back(uint64_t* states, int tile,
                       T total, Combine op,
                       int spacing) {
  int lane = threadIdx.x % 32;
  T start = op.identity;
  unsigned prefixes = 0;
  for (int other = tile - 1 - lane; !prefixes;
       other -= 32) {
    auto news =
        news_of(states, other * spacing, op.identity);
    for (;;) {
      prefixes = __ballot_sync(
          full_warp, news.state == has_prefix);
      unsigned nearer = (prefixes & -prefixes) - 1;
      if (!(nearer &
            __ballot_sync(full_warp,
                          news.state == waiting)))
        break;
      __nanosleep(100);
      if (news.state != has_prefix)
        news = news_of(states, other * spacing,
                       op.identity);
    }
    // The nearest prefix stands for all beyond it.
    if (!(prefixes & ((1u << lane) - 1)))
      start = op(start, news.value);
  }
  start = fold_lanes(start, op);
  if (lane == 0)
    publish<T>(&states[tile * spacing],
               {op(start, total), has_prefix});
  return start;
}

// Every thread calls this with its warp's total, and
// learns what lies before its warp. `meanwhile` runs
// while the tiles before this one catch up. Their
// states lie `spacing` words apart.
template <int warps, class T, class Combine, class Work>
__device__ T start_of_warp(uint64_t* states, int tile,
                           T warp_total, Combine op,
                           Work meanwhile,
                           int spacing = 1) {
  __shared__ T totals[warps];
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  if (lane == 0) totals[warp] = warp_total;
  __syncthreads();

  T upto = op.identity;
  if (warp == 0) {
    if (lane < warps) upto = totals[lane];
    upto = scan_lanes(upto, op);
    if (lane == 31)
      publish<T>(&states[tile * spacing],
                 {upto, has_total});
  }
  meanwhile();
  if (warp == 0) {
    T total = __shfl_sync(full_warp, upto, 31);
    T start =
        look_back(states, tile, total, op, spacing);
    T before = __shfl_up_sync(full_warp, upto, 1);
    if (lane < warps)
      totals[lane] = lane ? op(start, before) : start;
  }
  __syncthreads();
  return totals[warp];
}
