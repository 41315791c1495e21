// Bitonic sort with its stages fused: five at a time
// in registers, and ten or more in a tile of shared
// memory. 300 passes over 2^24 keys become 19.
#include "gpu/runtime/cuda/untraced.cuh"
#include "../radix/sortable.cuh"
#include "passes.cuh"

// A word has a key in its high bits and the key's
// index below, so one comparison also breaks ties.
using Word = uint64_t;
constexpr int index_bits = 28;

// A word's top bits are clear, so words have the
// same order as doubles with the same bits. `As` is
// the type to compare them as: Word or double.
template <class As>
__device__ bool above(Word a, Word b) {
  if constexpr (std::is_same_v<As, double>)
    return __longlong_as_double(a) >
           __longlong_as_double(b);
  else
    return a > b;
}

// Comparing doubles saves a third of the integer
// work, but only if doubles run at half the rate of
// floats. On RTX cards they are far slower.
inline bool has_fast_doubles() {
  int ratio = 0;
  cudaError_t status = cudaDeviceGetAttribute(
      &ratio,
      cudaDevAttrSingleToDoublePrecisionPerfRatio, 0);
  return status == cudaSuccess && ratio <= 2;
}

// A thread holds the cells that differ in five bits,
// from the bit `window` up.
constexpr int held_bits = 5;
constexpr int held = 1 << held_bits;
constexpr int threads = 1 << (tile_bits - held_bits);
constexpr int tile_bytes = sizeof(Word) << tile_bits;

__device__ inline int own_cell(int window) {
  int t = threadIdx.x;
  int low = t & ((1 << window) - 1);
  return low | (t - low) << held_bits;
}

// Visits a thread's cells in Gray code order: each
// address is then the last with one term flipped.
template <class Map, class Use>
__device__ void each_held(int window, Map map,
                          Use use) {
  int at = map(own_cell(window));
#pragma unroll
  for (int g = 0; g < held; ++g) {
    if (g) at ^= map((g & -g) << window);
    use(g ^ g >> 1, at);
  }
}

// Redistributes the tile among the threads. The XOR
// keeps a warp's cells in different banks.
__device__ inline void shift_window(Word (&words)[held],
                                    int from, int to) {
  extern __shared__ __align__(16) char tile[];
  auto offset = [](int cell) {
    return 8 * (cell ^ (cell >> held_bits & 15));
  };
  each_held(from, offset, [&](int i, int at) {
    *(Word*)(tile + at) = words[i];
  });
  __syncthreads();
  each_held(to, offset, [&](int i, int at) {
    words[i] = *(Word*)(tile + at);
  });
}

template <class As>
__device__ void order(Word& a, Word& b,
                      bool backwards) {
  bool swap = above<As>(a, b) != backwards;
  Word first = swap ? b : a;
  b = swap ? a : b;
  a = first;
}

// Runs a pass's stages, and stores the tile.
template <class As>
__device__ void finish_pass(Word* all,
                            Word (&words)[held],
                            int window, Pass pass) {
  Stage next = pass.first;
  for (int left = pass.stages;;) {
    int top = pass.local_bit(next.bit);
    // Lanes must be neighbours for the store.
    int wanted = left ? max(top + 1 - held_bits, 0)
                      : max(window, least_low_bits);
    if (wanted != window)
      shift_window(words, window, wanted);
    window = wanted;
    if (!left) break;

    int count = min(min(held_bits, left), next.bit + 1);
    int cell = pass.first_cell() |
               pass.spread(own_cell(window));
    bool backwards = cell >> next.width & 1;
#pragma unroll
    for (int bit = held_bits - 1; bit >= 0; --bit) {
      if (unsigned(top - window - bit) >= count)
        continue;
#pragma unroll
      for (int i = 0; i < held; ++i)
        if (!(i >> bit & 1))
          order<As>(words[i], words[i | 1 << bit],
                    backwards);
    }
    next.advance(count);
    left -= count;
  }
  all += pass.first_cell();
  auto spread = [&](int cell) {
    return pass.spread(cell);
  };
  each_held(window, spread,
            [&](int i, int at) { all[at] = words[i]; });
}

// NaN is last in both orders.
template <class Key>
__device__ unsigned rank_of(Key key, bool descending) {
  return descending && key == key ? ~sortable(key)
                                  : sortable(key);
}

// Each word holds its index, so it does not matter
// which thread loads which key.
template <class As, class Key>
__global__ void __launch_bounds__(threads, 3)
    sort_tiles(Word* all, const Key* keys, int n,
               bool descending, Pass pass) {
  Word words[held];
#pragma unroll
  for (int i = 0; i < held; ++i) {
    int cell =
        pass.first_cell() + i * threads + threadIdx.x;
    Word rank = cell < n
                    ? rank_of(keys[cell], descending)
                    : ~0u;
    words[i] = rank << index_bits | cell;
  }
#pragma unroll
  for (int width = 1; width < held_bits; ++width)
#pragma unroll
    for (int bit = width - 1; bit >= 0; --bit)
#pragma unroll
      for (int i = 0; i < held; ++i)
        if (!(i >> bit & 1))
          order<As>(words[i], words[i | 1 << bit],
                    i >> width & 1);
  finish_pass<As>(all, words, 0, pass);
}

template <class As>
__global__ void __launch_bounds__(threads, 3)
    merge_tiles(Word* all, Pass pass) {
  Word words[held];
  int top = pass.local_bit(pass.first.bit);
  int window = max(top + 1 - held_bits, least_low_bits);
  const Word* from = all + pass.first_cell();
  auto spread = [&](int cell) {
    return pass.spread(cell);
  };
  each_held(window, spread, [&](int i, int at) {
    words[i] = from[at];
  });
  finish_pass<As>(all, words, window, pass);
}

// Packing loses bits of a zero or a NaN, so those
// keys are read from the input again.
template <class Key>
__global__ void unpack(Key* keys, int* index,
                       const Word* all,
                       const Key* old_keys, int n,
                       bool descending) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Word word = all[i];
  int from = word & ((1 << index_bits) - 1);
  unsigned bits = word >> index_bits;
  bool last = bits == ~0u;
  if (descending) bits = ~bits;
  Key key = bits ^ sortable(Key(0));
  if constexpr (std::is_same_v<Key, float>) {
    key = __uint_as_float(bits >> 31 ? bits ^ 1u << 31
                                     : ~bits);
    if (key == 0 || last) key = old_keys[from];
  }
  keys[i] = key;
  index[i] = from;
}

template <class As, class Key>
void sort_as(Run& run, Buffer<Key> keys,
             Buffer<int> index, bool descending) {
  int n = keys.size();
  int levels = tile_bits;
  while (1 << levels < n) ++levels;
  Shape tiles{1 << (levels - tile_bits), threads,
              tile_bytes};
  auto words = run.allocate<Word>("words", 1 << levels);
  auto old_keys = run.allocate<Key>("old_keys", n);

  run.phase("Sort tiles of {}", 1 << tile_bits);
  Pass pass{{held_bits, held_bits - 1},
            0,
            tile_bits,
            tile_bits};
  for (int w = held_bits; w <= tile_bits; ++w)
    pass.stages += w;
  run.launch_raw<sort_tiles<As, Key>>(
      tiles, words, keys, n, descending, pass);

  for (Stage next{tile_bits + 1, tile_bits};
       next.width <= levels;) {
    run.phase("Merge into runs of {}", 1 << next.width);
    pass = plan_pass(next, levels, !pass.reversed);
    run.launch_raw<merge_tiles<As>>(tiles, words, pass);
  }

  run.phase("Unpack");
  run.swap(keys, old_keys);
  run.launch_raw<unpack<Key>>({blocks_for(n, 256), 256},
                              keys, index, words,
                              old_keys, n, descending);
}

template <class Key>
void sort(Run& run, Buffer<Key> keys, Buffer<int> index,
          bool descending) {
  if (run.chose("compare", "auto")
          ? has_fast_doubles()
          : run.chose("compare", "double"))
    sort_as<double>(run, keys, index, descending);
  else
    sort_as<Word>(run, keys, index, descending);
}
