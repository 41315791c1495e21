// One block finishes a small node's whole subtree: by
// rows of marks down to nodes of 32 points, and then
// by the votes of one warp for each of those.

// The lanes whose rank is below this lane's. Each
// bit's vote overrules those of the lower bits.
template <int size>
__device__ unsigned lanes_below(int rank) {
  unsigned below = 0;
#pragma unroll
  for (int bit = 1; bit < size; bit *= 2) {
    unsigned clear =
        ~__ballot_sync(full_warp, rank & bit);
    below = rank & bit ? below | clear : below & clear;
  }
  return below;
}

// A warp has a node of at most 32 points, one in each
// lane. A node below it is just a mask of lanes.
template <int size, bool widest>
__device__ void finish_in_warp(int* order,
                               float* splits, int* axes,
                               const Subtree<size>& own,
                               Range range, int id,
                               int depth,
                               Skeleton tree) {
  int lane = threadIdx.x % 32;
  bool real = lane < range.size();
  Ranks ranks =
      own.points[range.begin + (real ? lane : 0)];
  unsigned below[3] = {};
  unsigned bits[3] = {};
#pragma unroll
  for (int a = 0; a < 3; ++a) {
    if (a == tree.rules.dimensions) break;
    below[a] = lanes_below<size>(ranks.along(a));
    bits[a] = own.sorted[a][ranks.along(a)];
  }

  unsigned node = __ballot_sync(full_warp, real);
  int place = range.begin;
#pragma unroll
  for (int level = 0; level < 5; ++level, ++depth) {
    int count = __popc(node);
    int axis = tree.turn(depth);
    if (widest) {
      // A box runs from the first rank to the last.
      auto nth = [&](int a, int rank) {
        unsigned lanes = __ballot_sync(
            full_warp, __popc(below[a] & node) == rank);
        return __shfl_sync(full_warp, bits[a],
                           __ffs(lanes & node) - 1);
      };
      Box box;
      for (int a = 0; a < 3; ++a) {
        box.low[a] = nth(a, 0);
        box.high[a] = nth(a, count - 1);
      }
      axis = axis_of(box, tree, depth);
    }
    int half = (count + 1) / 2;
    int rank = __popc(pick(below, axis) & node);
    if (real && rank == half - 1 &&
        depth < tree.levels) {
      splits[id] = coordinate(pick(bits, axis));
      if (widest) axes[id] = axis;
    }
    bool right = rank >= half;
    unsigned rights = __ballot_sync(full_warp, right);
    node &= right ? rights : ~rights;
    place += right ? half : 0;
    id = 2 * id + right;
  }
  if (real) order[place] = own.indices[ranks.along(0)];
}

template <int size, bool widest>
__global__ void __launch_bounds__(size / held,
                                  1024 * held / size)
    split_subtrees(int* order, float* splits, int* axes,
                   const unsigned* columns,
                   Skeleton tree, int top) {
  using Memory = Subtree<size>;
  constexpr int threads = Memory::threads;
  extern __shared__ Pack<int> subtree_memory[];
  Memory& own = *(Memory*)subtree_memory;
  int t = threadIdx.x;
  int d = tree.rules.dimensions;
  Range whole = range_of(tree.n, top, blockIdx.x);
  int count = whole.size();
  int root = (1 << top) + blockIdx.x;
  order += whole.begin;
  auto each_held = [&](auto use) {
#pragma unroll
    for (int k = 0; k < held; ++k)
      if (k * threads + t < count) use(k);
  };

  // Each thread holds its points, as their ranks.
  Ranks points[held] = {};
#pragma unroll 1
  for (int axis = 0; axis < d; ++axis) {
    int ranks[held];
    rank_points<size>(
        ranks, own.sorted[axis], own.keys,
        columns + axis * tree.n + whole.begin, count);
    each_held(
        [&](int k) { points[k].add(axis, ranks[k]); });
  }
  each_held([&](int k) {
    own.indices[points[k].along(0)] =
        order[k * threads + t];
  });
  __syncthreads();
  for (int p = t; p < sizeof own.marks / 16;
       p += threads)
    ((Pack<int>*)own.marks)[p] = {};
  __syncthreads();

  // Points mark their nodes' rows, warps find the
  // middle marks, and points compare with those.
  int level = 0;
  for (; count > 32 << level; ++level) {
    int depth = top + level;
    int axis = tree.turn(depth);
    int turns = widest && depth < tree.levels ? d : 1;
    for (int turn = 0; turn < turns; ++turn) {
      if (turn > 0) axis = axis + 1 < d ? axis + 1 : 0;
      each_held([&](int k) {
        unsigned at = points[k].along(axis);
        atomicOr(&own.marks[points[k].node()][at / 32],
                 1u << at % 32);
      });
      __syncthreads();
      for (int node = t / 32; node < 1 << level;
           node += threads / 32)
        try_axis<size, widest>(own, node, axis,
                               turn == 0);
      __syncthreads();
    }
    auto axis_at = [&](int node) {
      return widest ? own.axes[node] : axis;
    };
    if (t < 1 << level && depth < tree.levels) {
      int id = (root << level) + t;
      splits[id] = coordinate(
          own.sorted[axis_at(t)][own.medians[t]]);
      if (widest) axes[id] = axis_at(t);
    }
    each_held([&](int k) {
      int node = points[k].node();
      points[k].descend(points[k].along(axis_at(node)) >
                        own.medians[node]);
    });
  }

  // The points move, once, to be with their nodes.
  if (t < 1 << level) {
    own.ranges[t] = range_of(count, level, t);
    own.next[t] = own.ranges[t].begin;
  }
  __syncthreads();
  each_held([&](int k) {
    int slot =
        atomicAdd(&own.next[points[k].node()], 1);
    own.points[slot] = points[k];
  });
  __syncthreads();
  for (int node = t / 32; node < 1 << level;
       node += threads / 32)
    finish_in_warp<size, widest>(
        order, splits, axes, own, own.ranges[node],
        (root << level) + node, top + level, tree);
}
