// A scan whose tiles stay in registers. Only one
// total for each warp goes through shared memory.
#include "levels.cuh"
#include "warps.cuh"

template <class T>
__global__ void shuffle_tile(Span<const T> in,
                             Span<T> out, Span<T> sums,
                             Shared<T> warps, Op<T> op,
                             bool inclusive) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Every lane must join in the shuffles, so none
  // may return early.
  T value = i < in.size() ? in[i] : op.identity;
  value = scan_block(value, warps, op, inclusive);
  if (i < in.size()) out[i] = value;

  if (threadIdx.x == blockDim.x - 1 && gridDim.x > 1)
    sums[blockIdx.x] = warps[warps.size() - 1];
}

template <class T>
void scan(Run& run, Buffer<T> input, Buffer<T> output,
          Op<T> op, bool inclusive) {
  int block = run.setting("block");
  auto warps = run.shared<T>("warps", block / 32);
  auto scan_tiles = [&](auto in, auto out, auto sums,
                        int tiles, int, bool own) {
    run.launch<shuffle_tile<T>>(tiles, block, in, out,
                                sums, warps, op, own);
  };
  scan_in_levels(run, input, output, op, inclusive,
                 block, scan_tiles);
}
