// A block's scan in registers. Lanes of a warp pass
// values by shuffles, with no memory and no barrier.
constexpr unsigned all_lanes = 0xFFFFFFFF;

// Hillis and Steele's five rounds, within a warp.
template <class T>
__device__ T scan_warp(T value, Op<T> op) {
  int lane = threadIdx.x % 32;
  for (int gap = 1; gap < 32; gap *= 2) {
    T left = __shfl_up_sync(all_lanes, value, gap);
    if (lane >= gap) value = op(left, value);
  }
  return value;
}

// Gives each thread its result within the block.
// The last cell of `warps` ends as the block's total.
template <class T>
__device__ T scan_block(T value, Span<T> warps,
                        Op<T> op, bool inclusive) {
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  value = scan_warp(value, op);
  if (lane == 31) warps[warp] = value;
  __syncthreads();  // Scan warps

  if (warp == 0) {
    T total = op.identity;
    if (lane < warps.size()) total = warps[lane];
    total = scan_warp(total, op);
    if (lane < warps.size()) warps[lane] = total;
  }
  __syncthreads();  // Scan totals

  if (!inclusive) {
    value = __shfl_up_sync(all_lanes, value, 1);
    if (lane == 0) value = op.identity;
  }
  if (warp > 0) value = op(warps[warp - 1], value);
  return value;
}
