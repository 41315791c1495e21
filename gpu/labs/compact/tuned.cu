// Compaction in one pass. A warp packs its stretch in
// shared memory while its tile looks back, and then
// stores it as one unbroken run.
#include "gpu/runtime/cuda/untraced.cuh"
#include "keep.cuh"
#include "../scan/tiles.cuh"

constexpr int warps = 8;
constexpr int rounds = 11;  // Packs for each lane.
constexpr int packs = 32 * rounds;

// A bit for each cell of pack `p` that is kept.
template <Keep::Rule rule, class T>
__device__ unsigned votes_of(const Pack<T>* stretch,
                             int p, Keep keep, T) {
  Keep fixed{rule, keep.threshold};
  Pack<T> pack = stretch[p];
  unsigned votes = 0;
  for (int k = 0; k < pack.size; ++k)
    votes |= fixed.passes(pack.cells[k]) << k;
  return votes;
}

// Bytes are tested four at a time. One multiplication
// gathers the four answers into neighbouring bits.
template <Keep::Rule>
__device__ unsigned votes_of(
    const Pack<unsigned char>* stretch, int p,
    Keep keep, unsigned char before_stretch) {
  auto words = reinterpret_cast<const Pack<unsigned>*>(
      stretch)[p];
  unsigned found = 0;
  for (int k = 0; k < 4; ++k) {
    unsigned same = __vseteq4(
        words.cells[k], keep.delimiter * 0x01010101u);
    found |= (same * 0x10204080u >> 28) << 4 * k;
  }
  unsigned char before =
      p ? stretch[p - 1].cells[15] : before_stretch;
  return (found << 1 | (before == keep.delimiter)) &
         0xFFFF;
}

// Kept cells only move left, over cells already read.
template <class T>
__device__ void pack_down(
    Pack<T>* stretch, const unsigned (&votes)[rounds]) {
  int lane = threadIdx.x % 32;
  T* next = stretch->cells;
#pragma unroll
  for (int r = 0; r < rounds; ++r) {
    Pack<T> pack = stretch[32 * r + lane];
    int own = __popc(votes[r]);
    int upto = scan_lanes(own, Add());
    __syncwarp();
    T* to = next + upto - own;
#pragma unroll
    for (int k = 0; k < pack.size; ++k)
      if (votes[r] >> k & 1) *to++ = pack.cells[k];
    next += __shfl_sync(full_warp, upto, 31);
  }
  __syncwarp();
}

template <class T, Keep::Rule rule>
__global__ void compact_once(T* out, const T* in,
                             uint64_t* states, int n,
                             Keep keep, int ahead) {
  __shared__ Pack<T> tile[warps][packs];
  constexpr int size = Pack<T>::size;
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  int first =
      (blockIdx.x * warps + warp) * packs * size;
  T before = T(~keep.delimiter);
  if (rule == Keep::after && 0 < first && first < n)
    before = in[first - 1];
  // Bytes are held back by their tests, not by loads.
  if (sizeof(T) > 1)
    prefetch<packs>(in, first + ahead, n);
  fetch(tile[warp], in, first, n, T(0));

  unsigned votes[rounds];
  int kept = 0;
#pragma unroll
  for (int r = 0; r < rounds; ++r) {
    int p = 32 * r + lane;
    votes[r] =
        votes_of<rule>(tile[warp], p, keep, before);
    int real = n - first - p * size;
    if (real < size)
      votes[r] &= (1 << max(real, 0)) - 1;
    kept += __popc(votes[r]);
  }
  kept = fold_lanes(kept, Add());
  out += start_of_warp<warps>(
      states, blockIdx.x, kept, Add(),
      [&] { pack_down(tile[warp], votes); });

  const T* packed = tile[warp]->cells;
  for (int i = lane; i < kept; i += 32)
    out[i] = packed[i];
}

template <Keep::Rule rule, class T>
void compact_by(Run& run, Buffer<T> input, Keep keep) {
  if (keep.rule != rule) return;
  int n = input.size();
  int tiles =
      blocks_for(n, warps * packs * Pack<T>::size);
  auto output = run.allocate<T>("output", n);
  auto states = waiting_tiles(run, tiles);
  run.launch_raw<compact_once<T, rule>>(
      {tiles, 32 * warps}, output, input, states, n,
      keep, cells_ahead<T>());
  // The last tile's prefix counts all that are kept.
  run.resize(output, int(run.read(states, tiles - 1)));
}

template <class T>
void compact(Run& run, Buffer<T> input, Keep keep) {
  if constexpr (sizeof(T) == 1) {
    compact_by<Keep::after>(run, input, keep);
  } else {
    compact_by<Keep::nonzero>(run, input, keep);
    compact_by<Keep::even>(run, input, keep);
    compact_by<Keep::above>(run, input, keep);
  }
}
