// Hillis and Steele's scan: each cell takes in the
// one 1, 2, 4, ... to its left. It needs the fewest
// rounds, but every thread works in each of them.
#include "levels.cuh"

template <class T>
__global__ void double_tile(Span<const T> in,
                            Span<T> out, Span<T> sums,
                            Shared<T> tile, Op<T> op,
                            bool inclusive) {
  int t = threadIdx.x;
  int n = tile.size();
  int i = blockIdx.x * n + t;
  bool real = t < n && i < in.size();

  if (t < n) tile[t] = real ? in[i] : op.identity;
  __syncthreads();  // Load

  for (int gap = 1; gap < n; gap *= 2) {
    bool works = gap <= t && t < n;
    T left = op.identity;
    // All must read before any overwrites a cell.
    if (works) left = tile[t - gap];
    __syncthreads();  // Read
    if (works) tile[t] = op(left, tile[t]);
    __syncthreads();  // Combine
  }

  if (t == n - 1 && gridDim.x > 1)
    sums[blockIdx.x] = tile[t];
  // An exclusive scan is one cell further right.
  int from = inclusive ? t : t - 1;
  if (real && from < 0) out[i] = op.identity;
  if (real && from >= 0) out[i] = tile[from];
}

template <class T>
void scan(Run& run, Buffer<T> input, Buffer<T> output,
          Op<T> op, bool inclusive) {
  int block = run.setting("block");
  auto scan_tiles = [&](auto in, auto out, auto sums,
                        int tiles, int n, bool own) {
    run.launch<double_tile<T>>(
        tiles, block, in, out, sums,
        run.shared<T>("tile", n), op, own);
  };
  scan_in_levels(run, input, output, op, inclusive,
                 block, scan_tiles);
}
