// A reduction at the speed of memory. Each thread
// folds many terms alone, with several 16-byte loads
// under way, so the tree at the end costs nothing.
#include "terms.cuh"

#include "gpu/runtime/cuda/untraced.cuh"
#include "../scan/tiles.cuh"

constexpr int threads = 512;
constexpr int in_flight = 4;
constexpr int most_blocks = 4096;

template <class T, class Sum>
__device__ Sum fold_share(const T* terms, int n,
                          Op<Sum> op) {
  constexpr int size = Pack<T>::size;
  constexpr int tile = threads * in_flight * size;
  Sum value = op.identity;
  int base = blockIdx.x * tile;
  for (; base + tile <= n; base += gridDim.x * tile) {
    auto* from =
        reinterpret_cast<const Pack<T>*>(terms + base);
    Pack<T> loaded[in_flight];
    for (int k = 0; k < in_flight; ++k)
      loaded[k] = from[k * threads + threadIdx.x];
    Sum part = op.identity;
    for (Pack<T> pack : loaded)
      for (T term : pack.cells) part = op(part, term);
    value = op(value, part);
  }
  // One block handles the last, partial tile.
  for (int i = base + threadIdx.x; i < n; i += threads)
    value = op(value, terms[i]);
  return value;
}

template <class T, class Sum>
__global__ void fold_all(Sum* out, const T* terms,
                         int n, Op<Sum> any_op) {
  __shared__ Sum warps[threads / 32];
  int t = threadIdx.x;
  with_kind(any_op, [&](Op<Sum> op) {
    Sum value =
        fold_lanes(fold_share(terms, n, op), op);
    if (t % 32 == 0) warps[t / 32] = value;
    __syncthreads();

    if (t >= 32) return;
    value = t < threads / 32 ? warps[t] : op.identity;
    value = fold_lanes(value, op);
    if (t == 0) out[blockIdx.x] = value;
  });
}

template <class T, class Sum>
void reduce(Run& run, Buffer<T> terms, Op<Sum> op) {
  int n = terms.size();
  int blocks =
      min(blocks_for(n, threads * in_flight * 4),
          most_blocks);
  auto partials = run.allocate<Sum>("partials", blocks);
  auto result = run.allocate<Sum>("result", 1);
  run.launch_raw<fold_all<T, Sum>>(
      {blocks, threads}, partials, terms, n, op);
  run.launch_raw<fold_all<Sum, Sum>>(
      {1, threads}, result, partials, blocks, op);
}
