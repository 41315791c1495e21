// A reduction by one global atomic for each term. It
// is short, and all its threads queue at one address.
#include "terms.cuh"

template <class Sum>
__global__ void clear(Span<Sum> result, Op<Sum> op) {
  result[0] = op.identity;
}

template <class T, class Sum>
__global__ void pile_up(Span<const T> terms,
                        Span<Sum> result, int width,
                        Op<Sum> op) {
  int i = own_term(terms.size(), width);
  if (i < 0) return;
  Sum term = terms[i];
  if (op.kind == op.sum) atomicAdd(&result[0], term);
  if (op.kind == op.minimum)
    atomicMin(&result[0], term);
  if (op.kind == op.maximum)
    atomicMax(&result[0], term);
}

template <class T, class Sum>
void reduce(Run& run, Buffer<T> terms, Op<Sum> op) {
  auto result = run.allocate<Sum>("result", 1);
  run.launch<clear<Sum>>(1, 1, result, op);

  // Floats round differently in another order.
  if (std::is_same_v<Sum, float>) run.unordered();
  Cover at = cover(run, terms);
  run.launch<pile_up<T, Sum>>(at.grid, at.block, terms,
                              result, at.width, op);
}
