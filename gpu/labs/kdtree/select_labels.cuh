// For several levels the points stay where they are.
// A group is a node at the first of those levels, and
// a short label names each point's node within it.
using Label = uint16_t;

constexpr int group_levels = 6;
constexpr int most_nodes = 1 << (group_levels - 1);
constexpr int group_bins = 4096;  // For all its nodes.
constexpr int tile_threads = 512;
constexpr int batch = 16;  // Loads under way at once.

// Each group has tiles of its own, one for a block.
struct Level {
  Skeleton tree;
  int top;  // The depth of the groups.
  int depth;
  int tile_points;

  __host__ __device__ int nodes() const {
    return 1 << (depth - top);
  }

  __host__ __device__ int bins() const {
    return group_bins >> (depth - top);
  }

  __host__ __device__ int tiles() const {
    return blocks_for(tree.fullest(top), tile_points);
  }

  __host__ __device__ int blocks() const {
    return tiles() << top;
  }

  // Where this block's nodes begin in the level.
  __device__ int first() const {
    return blockIdx.x / tiles() * nodes();
  }

  __device__ int first_id() const {
    return (1 << depth) + first();
  }

  __device__ Range tile() const {
    Range group =
        range_of(tree.n, top, blockIdx.x / tiles());
    int begin = group.begin +
                blockIdx.x % tiles() * tile_points;
    return {begin, min(begin + tile_points, group.end)};
  }
};

// A column for each axis, since a level reads one.
template <int D>
__global__ void make_columns(unsigned* columns,
                             int* order, Label* labels,
                             const Point<D>* points,
                             int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Point<D> point = points[i];
  for (int axis = 0; axis < D; ++axis)
    columns[axis * n + i] = sortable(point[axis]);
  order[i] = i;
  labels[i] = 0;
}

// Calls `use(place, label, bits)` for this thread's
// points, with each one's coordinate on the axis of
// its node.
template <class Use>
__device__ void each_point(Level level,
                           const unsigned* columns,
                           const Label* labels,
                           const int* axes, Use use) {
  Skeleton tree = level.tree;
  Range tile = level.tile();
  for (int first = tile.begin + threadIdx.x;
       first < tile.end;
       first += batch * tile_threads) {
    auto each = [&](auto step) {
#pragma unroll
      for (int k = 0; k < batch; ++k)
        if (k * tile_threads < tile.end - first)
          step(k, k * tile_threads);
    };
    int label[batch] = {};
    unsigned bits[batch] = {};
    const Label* own = labels + first;
    const unsigned* column = columns + first;
    each([&](int k, int at) { label[k] = own[at]; });
    if (tree.by_width(level.depth)) {
      each([&](int k, int at) {
        bits[k] = column[axes[label[k]] * tree.n + at];
      });
    } else {
      column += tree.turn(level.depth) * tree.n;
      each(
          [&](int k, int at) { bits[k] = column[at]; });
    }
    each([&](int k, int at) {
      use(first + at, label[k], bits[k]);
    });
  }
}
