// Blelloch's scan: up a tree and down it again. It
// does about twice the work of a plain loop.
#include "levels.cuh"

// A thread looks after two cells.
template <class T>
__global__ void sweep_tile(Span<const T> in,
                           Span<T> out, Span<T> sums,
                           Shared<T> tile, Op<T> op,
                           bool inclusive) {
  int t = threadIdx.x;
  int n = tile.size();
  int base = blockIdx.x * n;
  int real = min(n, in.size() - base);

  for (int i = t; i < n; i += blockDim.x)
    tile[i] = i < real ? in[base + i] : op.identity;
  __syncthreads();  // Load

  // Each node of a tree combines its two children.
  for (int gap = 1; gap < n; gap *= 2) {
    int right = (2 * t + 2) * gap - 1;
    if (right < n) {
      T left = tile[right - gap];
      tile[right] = op(left, tile[right]);
    }
    __syncthreads();  // Up-sweep
  }

  // The root holds the total, and has nothing to
  // its left.
  if (t == 0) {
    if (gridDim.x > 1) sums[blockIdx.x] = tile[n - 1];
    tile[n - 1] = op.identity;
  }
  __syncthreads();  // Clear

  // Each node learns what lies to its left.
  for (int gap = n / 2; gap > 0; gap /= 2) {
    int right = (2 * t + 2) * gap - 1;
    if (right < n) {
      T left = tile[right - gap];
      tile[right - gap] = tile[right];
      tile[right] = op(tile[right], left);
    }
    __syncthreads();  // Down-sweep
  }

  for (int i = t; i < real; i += blockDim.x) {
    T before = tile[i];
    if (inclusive) before = op(before, in[base + i]);
    out[base + i] = before;
  }
}

template <class T>
void scan(Run& run, Buffer<T> input, Buffer<T> output,
          Op<T> op, bool inclusive) {
  int block = run.setting("block");
  auto scan_tiles = [&](auto in, auto out, auto sums,
                        int tiles, int n, bool own) {
    run.launch<sweep_tile<T>>(
        tiles, block, in, out, sums,
        run.shared<T>("tile", n), op, own);
  };
  scan_in_levels(run, input, output, op, inclusive,
                 2 * block, scan_tiles);
}
