// Once a block has ranked its points along an axis, a
// node is a row of bits with a mark at the rank of
// each of its points. The median is the middle mark.

// A point's three ranks and its node, 16 bits each.
struct alignas(8) Ranks {
  unsigned xy;
  unsigned z_node;

  __device__ int along(int axis) const {
    return __byte_perm(xy, z_node, 0x10 + 0x22 * axis) &
           0xFFFF;
  }

  __device__ int node() const {
    return z_node >> 16;
  }

  __device__ void add(int axis, int rank) {
    xy |= axis < 2 ? rank << 16 * axis : 0;
    z_node = axis < 2 ? 0 : rank;
  }

  // From n to 2 n or 2 n + 1.
  __device__ void descend(bool right) {
    z_node += (node() + right) << 16;
  }
};

// A block's shared memory.
template <int size>
struct alignas(16) Subtree {
  static constexpr int threads = size / held;
  static constexpr int rows = size / 64;
  static constexpr int row_words = size / 32;

  unsigned sorted[3][size];  // Coordinates, by rank.
  int indices[size];         // By rank along x.
  union {
    uint64_t keys[size];
    unsigned marks[rows][row_words];
    Ranks points[size];
  };

  // For each node of the level that is being split.
  int medians[rows];
  int axes[rows];
  float extents[rows];

  // For each node that a warp finishes.
  Range ranges[2 * rows];
  int next[2 * rows];
};

// A warp reads a node's row, and clears it.
template <int words>
struct Row {
  struct alignas(words % 4 ? 8 : 16) {
    unsigned bits[words];
  } own;
  int before;
  int count = 0;
  int total;

  __device__ explicit Row(unsigned* marks) {
    auto& stretch =
        ((decltype(own)*)marks)[threadIdx.x % 32];
    own = stretch;
    stretch = {};
    for (unsigned word : own.bits)
      count += __popc(word);
    int upto = scan_lanes(count, Add());
    before = upto - count;
    total = __shfl_sync(full_warp, upto, 31);
  }

  // The rank that has `nth` marks before it.
  __device__ int mark(int nth) const {
    nth -= before;
    bool mine = 0 <= nth && nth < count;
    unsigned word = own.bits[0];
    int at = threadIdx.x % 32 * words;
#pragma unroll
    for (int w = 1; w < words; ++w) {
      if (nth < __popc(word)) break;
      nth -= __popc(word);
      word = own.bits[w];
      ++at;
    }
#pragma unroll 1
    for (; mine && nth > 0; --nth) word &= word - 1;
    return __shfl_sync(
        full_warp, 32 * at + __ffs(word) - 1,
        __ffs(__ballot_sync(full_warp, mine)) - 1);
  }
};

// A warp finds a node's median along one axis, and
// keeps it if that axis is the widest so far.
template <int size, bool widest>
__device__ void try_axis(Subtree<size>& own, int node,
                         int axis, bool first) {
  Row<size / 1024> row(own.marks[node]);
  auto along = [&](int nth) {
    return coordinate(own.sorted[axis][row.mark(nth)]);
  };
  int median = row.mark((row.total - 1) / 2);
  float extent =
      widest ? along(row.total - 1) - along(0) : 0;
  if (threadIdx.x % 32 > 0) return;
  if (!first && extent <= own.extents[node]) return;
  own.medians[node] = median;
  own.axes[node] = axis;
  own.extents[node] = extent;
}
