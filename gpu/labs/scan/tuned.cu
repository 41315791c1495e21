// The look-back scan at the speed of memory: tiles
// of thousands of cells, and 16 bytes to a load.
#include "gpu/runtime/cuda/untraced.cuh"
#include "op.cuh"
#include "tiles.cuh"

constexpr int warps = 8;
// For each warp. Five tiles of 44 KiB fill an SM.
constexpr int packs = 352;
constexpr int tile_cells = warps * packs * 4;

// A warp's stretch is scanned 128 cells at a time:
// four in each lane, and then across the lanes.
template <class T>
__device__ void scan_stretch(Pack<T> (&stretch)[packs],
                             Op<T> op, bool inclusive) {
  int lane = threadIdx.x % 32;
  T carry = op.identity;
#pragma unroll
  for (int p = 0; p < packs; p += 32) {
    Pack<T> pack = stretch[p + lane];
    T own = op.identity;
    for (T cell : pack.cells) own = op(own, cell);
    T upto = op(carry, scan_lanes(own, op));
    T before = __shfl_up_sync(full_warp, upto, 1);
    if (lane == 0) before = carry;
    carry = __shfl_sync(full_warp, upto, 31);
    for (T& cell : pack.cells) {
      T after = op(before, cell);
      cell = inclusive ? after : before;
      before = after;
    }
    stretch[p + lane] = pack;
  }
}

template <class T>
__device__ void store_pack(T* out, int i, int n,
                           Pack<T> pack) {
  if (i + pack.size <= n) {
    *reinterpret_cast<Pack<T>*>(out + i) = pack;
    return;
  }
#pragma unroll
  for (int k = 0; k < pack.size; ++k)
    if (i + k < n) out[i + k] = pack.cells[k];
}

template <class T>
__global__ void scan_once(T* out, const T* in,
                          uint64_t* states, int n,
                          Op<T> any_op, bool inclusive,
                          int ahead, int spacing) {
  __shared__ Pack<T> tile[warps][packs];
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  int first =
      blockIdx.x * tile_cells + warp * packs * 4;
  auto& stretch = tile[warp];
  prefetch<packs>(in, first + ahead, n);
  fetch(stretch, in, first, n, any_op.identity);

  with_kind(any_op, [&](Op<T> op) {
    // The total comes first, since others wait for it.
    T total = op.identity;
#pragma unroll
    for (int p = 0; p < packs; p += 32) {
      Pack<T> pack = stretch[p + lane];
      for (T cell : pack.cells) total = op(total, cell);
    }
    total = fold_lanes(total, op);
    T start = start_of_warp<warps>(
        states, blockIdx.x, total, op,
        [&] { scan_stretch(stretch, op, inclusive); },
        spacing);

#pragma unroll
    for (int p = 0; p < packs; p += 32) {
      Pack<T> pack = stretch[p + lane];
      for (T& cell : pack.cells) cell = op(start, cell);
      store_pack(out, first + 4 * (p + lane), n, pack);
    }
  });
}

template <class T>
void scan(Run& run, Buffer<T> input, Buffer<T> output,
          Op<T> op, bool inclusive) {
  int n = input.size();
  int tiles = blocks_for(n, tile_cells);
  // Many tiles publish at once, and the cache serves
  // their states faster if each has its own sector.
  int spacing = n > 1 << 22 ? 4 : 1;
  auto states = waiting_tiles(run, tiles * spacing);
  // Floats round differently in another grouping.
  if (std::is_same_v<T, float>) run.unordered();
  run.launch_raw<scan_once<T>>(
      {tiles, 32 * warps}, output, input, states, n, op,
      inclusive, cells_ahead<T>(), spacing);
}
