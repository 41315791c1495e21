// The parts that every bitonic variant shares.

// A key, and the input cell where it began.
template <class Key>
struct Item {
  Key key;
  int index;
};

// Must `a` come before `b`? NaN comes last, and
// equal keys keep their input order.
template <class Key>
__device__ bool before(Item<Key> a, Item<Key> b,
                       bool descending) {
  if (a.key < b.key) return !descending;
  if (b.key < a.key) return descending;
  bool a_is_nan = a.key != a.key;
  bool b_is_nan = b.key != b.key;
  if (a_is_nan != b_is_nan) return b_is_nan;
  return a.index < b.index;
}

struct Pair {
  int low;
  int high;
};

// The two cells of thread `t`. A merge begins by
// mirroring one run against the next, so the
// smaller key always goes left, and the missing
// cells of an odd length need no padding.
__device__ inline Pair bitonic_pair(int t, int width,
                                    int stride) {
  int low = 2 * t - (t & (stride - 1));
  bool mirror = 2 * stride == width;
  return {low, low ^ (mirror ? width - 1 : stride)};
}
