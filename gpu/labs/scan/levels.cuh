// How a scan of one tile becomes a scan of any size.
#include "op.cuh"

// Each cell takes in all the tiles before its own.
template <class T>
__global__ void add_back(Span<T> out,
                         Span<const T> starts,
                         int tile_cells, Op<T> op) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= out.size()) return;
  T start = starts[i / tile_cells];
  out[i] = op(start, out[i]);
}

// Blocks cannot wait for each other, so the totals
// of their tiles are scanned by another launch, to
// any depth. `scan_tiles` launches a variant's own.
template <class T, class ScanTiles>
void scan_in_levels(Run& run, Buffer<T> in,
                    Buffer<T> out, Op<T> op,
                    bool inclusive, int largest_tile,
                    ScanTiles scan_tiles) {
  int n =
      min(largest_tile, next_power_of_two(in.size()));
  int tiles = blocks_for(in.size(), n);
  auto sums =
      run.allocate<T>("sums", tiles > 1 ? tiles : 0);
  scan_tiles(in, out, sums, tiles, n, inclusive);
  if (tiles == 1) return;

  auto starts = run.allocate<T>("starts", tiles);
  scan_in_levels(run, sums, starts, op, false,
                 largest_tile, scan_tiles);
  run.launch_for<add_back<T>>(out.size(), out, starts,
                              n, op);
}
