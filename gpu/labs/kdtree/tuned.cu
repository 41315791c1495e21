// A median kd-tree with one sort for each axis. After
// those, a level is only a stable partition of the
// lists, and the last 10 levels stay inside a block.
#include "rules.cuh"
#include "nearest.cuh"

#include "gpu/runtime/cuda/untraced.cuh"
#include "../radix/sortable.cuh"
#include "../scan/tiles.cuh"
#include "lists.cuh"
#include "subtree.cuh"

constexpr int warps = 8;
constexpr int rounds = 11;
constexpr int tile_entries = 32 * warps * rounds;

// `splits` and `axes` number nodes from 1, so that
// the children of a node are 2 id and 2 id + 1.
template <int D>
__global__ void choose_medians(float* splits, int* axes,
                               uint64_t* medians,
                               const Entry* xs,
                               const Entry* ys,
                               const Entry* zs, int n,
                               int depth, bool widest) {
  int nth = blockIdx.x * blockDim.x + threadIdx.x;
  if (nth >> depth) return;
  const Entry* lists[] = {xs, ys, zs};
  Range range = range_of(n, depth, nth);
  int axis = axis_of<D>(range, depth, widest,
                        [&](int a, int i) {
                          return pick(lists, a)[i][a];
                        });
  Entry median = pick(lists, axis)[range.middle() - 1];
  medians[nth] = median.key(axis);
  splits[(1 << depth) + nth] = coordinate(median[axis]);
  axes[(1 << depth) + nth] = axis;
}

// Each node has tiles of its own, which look back
// for the left entries before them.
__global__ void partition_list(
    Entry* to, const Entry* from, uint64_t* states,
    const uint64_t* medians, const int* axes, int n,
    int depth, int first_state) {
  int tiles = gridDim.x >> depth;
  int nth = blockIdx.x / tiles;
  int tile = blockIdx.x % tiles;
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  Range range = range_of(n, depth, nth);
  int first = range.begin + tile * tile_entries +
              warp * 32 * rounds;
  uint64_t median = medians[nth];
  int axis = axes[(1 << depth) + nth];
  __shared__ Pack<Entry> staged[warps][32 * rounds];
  fetch(staged[warp], from, first, range.end, Entry{});
  const Entry* own = staged[warp][lane].cells;
  first += lane;

  unsigned votes[rounds];
  int lefts = 0;
#pragma unroll
  for (int r = 0; r < rounds; ++r) {
    bool left = first + 32 * r < range.end &&
                own[32 * r].key(axis) <= median;
    votes[r] = __ballot_sync(full_warp, left);
    lefts += __popc(votes[r]);
  }

  states += first_state + nth * tiles;
  lefts = start_of_warp<warps>(states, tile, lefts,
                               Add(), [] {});
#pragma unroll
  for (int r = 0; r < rounds; ++r) {
    int i = first + 32 * r;
    int ahead =
        lefts + __popc(votes[r] & ((1u << lane) - 1));
    int place = votes[r] >> lane & 1
                    ? range.begin + ahead
                    : range.middle() +
                          (i - range.begin - ahead);
    if (i < range.end) to[place] = own[32 * r];
    lefts += __popc(votes[r]);
  }
}

__global__ void copy_order(int* order,
                           const Entry* list, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) order[i] = list[i].index;
}

// The nodes of a level differ by one point at most.
// So all levels but the last are full, and there it
// is the larger nodes that have split.
struct Skeleton {
  int n;
  int levels;
  int leaf;

  __host__ __device__ int nodes() const {
    if (levels == 0) return 1;
    int parents = 1 << (levels - 1);
    bool all = n / parents > leaf;
    return 2 * parents - 1 +
           2 * (all ? parents : n % parents);
  }
};

// Each thread makes a node, and its children too if
// they are the last level. Nodes go out through
// shared memory, so that the stores are whole.
__global__ void write_nodes(Node* nodes,
                            const float* splits,
                            const int* axes,
                            Skeleton tree,
                            Rules rules) {
  __shared__ Node made[3][256];
  __shared__ int children[2];
  int t = threadIdx.x;
  // Each of the first eight levels takes one block.
  int block = blockIdx.x - 7;
  int depth =
      block < 1 ? blockIdx.x : 39 - __clz(block);
  int first =
      block < 1 ? 0 : 256 * block - (1 << depth);
  int count = min(256, 1 << depth);
  int id = (1 << depth) + first + t;
  bool last = depth + 1 == tree.levels;

  Range range = range_of(tree.n, depth, first + t);
  int small = tree.n >> depth;
  int rank = small > tree.leaf
                 ? first + t
                 : range.begin - (first + t) * small;
  int left = (2 << depth) - 1 + 2 * rank;
  bool split = depth < tree.levels &&
               range.end - range.begin > tree.leaf;
  if (t == 0) children[0] = left;
  if (t == count - 1) children[1] = left + 2 * split;
  __syncthreads();

  auto leaf = [](Range r) {
    return Node{-1, NAN, -1, -1, r.begin, r.end};
  };
  made[0][t] = leaf(range);
  if (t < count && split) {
    int axis = rules.widest ? axes[id]
                            : depth % rules.dimensions;
    made[0][t] = {axis,     splits[id],  left,
                  left + 1, range.begin, range.end};
    for (int side = 0; last && side < 2; ++side)
      (&made[1][0])[left - children[0] + side] =
          leaf(range.half(side));
  }
  __syncthreads();

  auto store = [&](int to, Node* from, int many) {
    for (int w = t; w < 6 * many; w += 256)
      ((int*)(nodes + to))[w] = ((int*)from)[w];
  };
  store(id - t - 1, made[0], count);
  if (last)
    store(children[0], made[1],
          children[1] - children[0]);
}

template <int D>
void build(Run& run, Buffer<Point<D>> points,
           Rules rules, int max_depth) {
  int n = points.size();
  auto fullest = [&](int depth) {
    return blocks_for(n, 1 << depth);
  };
  auto tiles_at = [&](int depth) {
    return blocks_for(fullest(depth), tile_entries)
           << depth;
  };
  Skeleton tree{n, 0, rules.leaf};
  while (tree.levels < max_depth &&
         fullest(tree.levels) > rules.leaf)
    ++tree.levels;
  int upper = 0;
  int tiles = 1;
  for (; upper < tree.levels &&
         fullest(upper) > subtree_points;
       ++upper)
    tiles += D * tiles_at(upper);

  auto order =
      run.allocate<int>("order", n, Role::order);
  auto keys = run.allocate<unsigned>("keys", n);
  auto spare = run.allocate<Entry>("list", n);
  Buffer<Entry> lists[] = {
      run.allocate<Entry>("list", n),
      run.allocate<Entry>("list", n),
      run.allocate<Entry>("list", D == 3 ? n : 0)};
  auto splits =
      run.allocate<float>("splits", 1 << tree.levels);
  auto axes =
      run.allocate<int>("axes", 1 << tree.levels);
  auto medians =
      run.allocate<uint64_t>("medians", 1 << upper);
  run.phase("Sort");
  auto states = waiting_tiles(run, tiles);
  for (int axis = 0; axis < D; ++axis)
    sort_list(run, lists[axis], axis, points, keys,
              order);

  tiles = 0;
  for (int depth = 0; depth < upper; ++depth) {
    run.phase("Depth {}", depth + 1);
    run.launch_raw<choose_medians<D>>(
        {blocks_for(1 << depth, 256), 256}, splits,
        axes, medians, lists[0], lists[1], lists[2], n,
        depth, rules.widest);
    for (int axis = 0; axis < D; ++axis) {
      // The list that gave the medians is split
      // already.
      if (!rules.widest && axis == depth % D) continue;
      run.launch_raw<partition_list>(
          {tiles_at(depth), 32 * warps}, spare,
          lists[axis], states, medians, axes, n, depth,
          tiles);
      std::swap(spare, lists[axis]);
      tiles += tiles_at(depth);
    }
  }

  run.phase("Subtrees");
  Shape subtrees{1 << upper, subtree_threads};
  auto [xs, ys, zs] = lists;
  if (upper == tree.levels)
    run.launch_raw<copy_order>(
        {blocks_for(n, 256), 256}, order, xs, n);
  else if (rules.widest)
    run.launch_raw<finish_subtrees<D, true>>(
        subtrees, order, splits, axes, xs, ys, zs, n,
        upper, tree.levels);
  else
    run.launch_raw<finish_subtrees<D, false>>(
        subtrees, order, splits, axes, xs, ys, zs, n,
        upper, tree.levels);

  run.phase("Nodes");
  auto nodes = run.allocate<Node>("nodes", tree.nodes(),
                                  Role::nodes);
  int blocks = tree.levels > 8
                   ? 7 + (1 << (tree.levels - 8))
                   : max(tree.levels, 1);
  run.launch_raw<write_nodes>(
      {blocks, 256}, nodes, splits, axes, tree, rules);
  find_nearest(run, points, order, nodes, tree.levels);
}
