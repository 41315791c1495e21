// How two values combine. Any associative operator
// will do, since the grouping is all that changes.
template <class T>
struct Op {
  enum Kind { sum, minimum, maximum } kind;
  T identity;  // Combining with it changes nothing.

  __device__ T operator()(T a, T b) const {
    if (kind == sum) return a + b;
    if (b != b) return b;  // NaN spreads.
    if (kind == minimum) return b < a ? b : a;
    return a < b ? b : a;
  }
};

// The operator of the setting `op`, for values that
// lie from `lowest` to `highest`.
template <class T>
Op<T> chosen_op(const Run& run, T lowest, T highest) {
  if (run.chose("op", "min"))
    return {Op<T>::minimum, highest};
  if (run.chose("op", "max"))
    return {Op<T>::maximum, lowest};
  return {Op<T>::sum, 0};
}

// Hands `use` the operator with its kind as a
// constant, so that the choice leaves the inner loop.
template <class T, class Use>
__device__ void with_kind(Op<T> op, Use use) {
  if (op.kind == op.sum)
    use(Op<T>{op.sum, 0});
  else if (op.kind == op.minimum)
    use(Op<T>{op.minimum, op.identity});
  else
    use(Op<T>{op.maximum, op.identity});
}
