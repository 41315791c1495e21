// A reduction as a tree in shared memory, as it is
// often first written: neighbours are combined, and
// the gap doubles in each round. Compare `tree`.
#include "terms.cuh"

template <class T, class Sum>
__global__ void fold_tile(Span<const T> terms,
                          Span<Sum> out,
                          Shared<Sum> tile, int width,
                          Op<Sum> op) {
  int t = thread_number();
  int i = own_term(terms.size(), width);
  // A thread past the end must not return: the
  // others would wait for it at the barrier.
  if (t < tile.size())
    tile[t] = i < 0 ? op.identity : Sum(terms[i]);
  __syncthreads();  // Load

  // The threads that work are spread out, so every
  // warp keeps running with ever fewer of its lanes.
  for (int gap = 1; gap < tile.size(); gap *= 2) {
    if (t % (2 * gap) == 0 && t < tile.size()) {
      Sum next = tile[t + gap];
      tile[t] = op(tile[t], next);
    }
    __syncthreads();  // Pair
  }

  if (t == 0) out[block_number()] = tile[0];
}

template <class T, class Sum>
void reduce(Run& run, Buffer<T> input, Op<Sum> op) {
  auto reduce_blocks = [&]<class U>(Buffer<U> terms,
                                    Buffer<Sum> out,
                                    Cover at) {
    int cells = at.block.count();
    if (at.block.y == 1)
      cells = min(cells, next_power_of_two(at.width));
    run.launch<fold_tile<U, Sum>>(
        at.grid, at.block, terms, out,
        run.shared<Sum>("tile", cells), at.width, op);
  };
  reduce_in_levels(run, input, op, reduce_blocks);
}
