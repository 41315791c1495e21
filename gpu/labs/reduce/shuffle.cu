// A reduction in registers. Each warp folds its own
// terms by shuffles, and shares only one value.
#include "terms.cuh"

// Lane 0 ends with the result for all 32 lanes.
template <class Sum>
__device__ Sum fold_warp(Sum value, Op<Sum> op) {
  for (int half = 16; half > 0; half /= 2) {
    Sum upper = __shfl_down_sync(~0u, value, half);
    value = op(value, upper);
  }
  return value;
}

template <class T, class Sum>
__global__ void fold_warps(Span<const T> terms,
                           Span<Sum> out,
                           Shared<Sum> warps, int width,
                           Op<Sum> op) {
  int t = thread_number();
  int i = own_term(terms.size(), width);
  Sum value = i < 0 ? op.identity : Sum(terms[i]);
  value = fold_warp(value, op);
  if (t % 32 == 0) warps[t / 32] = value;
  __syncthreads();  // Fold warps

  // One warp is enough for up to 32 warps' results.
  if (t >= 32) return;
  value = op.identity;
  if (t < warps.size()) value = warps[t];
  value = fold_warp(value, op);
  if (t == 0) out[block_number()] = value;
}

template <class T, class Sum>
void reduce(Run& run, Buffer<T> input, Op<Sum> op) {
  int count = run.setting("block") / 32;
  auto warps = run.shared<Sum>("warps", count);
  auto reduce_blocks = [&]<class U>(Buffer<U> terms,
                                    Buffer<Sum> out,
                                    Cover at) {
    run.launch<fold_warps<U, Sum>>(at.grid, at.block,
                                   terms, out, warps,
                                   at.width, op);
  };
  reduce_in_levels(run, input, op, reduce_blocks);
}
