// The shape of a median tree follows from its size.
struct Range {
  int begin;
  int end;

  __device__ int size() const {
    return end - begin;
  }

  __device__ int middle() const {
    return (begin + end + 1) / 2;
  }

  __device__ Range half(bool right) const {
    return {right ? middle() : begin,
            right ? end : middle()};
  }
};

// Of the nth node of a level, from the left.
__device__ inline Range range_of(int n, int depth,
                                 int nth) {
  Range range{0, n};
  while (depth--) range = range.half(nth >> depth & 1);
  return range;
}

struct Skeleton {
  int n;
  int levels;
  Rules rules;

  __host__ __device__ int fullest(int depth) const {
    return ((n - 1) >> depth) + 1;
  }

  // Below the leaves the halving goes on, along x.
  // That makes no nodes, but sorts each leaf.
  __device__ int turn(int depth) const {
    if (depth >= levels) return 0;
    return rules.dimensions == 2 ? depth % 2
                                 : depth % 3;
  }

  __host__ __device__ bool by_width(int depth) const {
    return rules.widest && depth < levels;
  }

  // The nodes of a level differ by one point at most.
  // So all levels but the last are full, and there it
  // is the larger nodes that have split.
  int nodes() const {
    if (levels == 0) return 1;
    int parents = 1 << (levels - 1);
    bool all = n / parents > rules.leaf;
    return 2 * parents - 1 +
           2 * (all ? parents : n % parents);
  }
};

// All that a method has to find. `splits` and `axes`
// number nodes from 1, so that the children of a node
// are 2 id and 2 id + 1.
struct Cuts {
  Buffer<int> order;
  Buffer<float> splits;
  Buffer<int> axes;
};

// Coordinates are kept as bits that sort as they do.
__device__ inline float coordinate(unsigned bits) {
  return __uint_as_float(bits >> 31 ? bits ^ 1u << 31
                                    : ~bits);
}

template <class T>
__device__ T pick(const T (&three)[3], int axis) {
  return axis == 0   ? three[0]
         : axis == 1 ? three[1]
                     : three[2];
}
