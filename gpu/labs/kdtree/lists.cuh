// The method `lists`: one sort for each axis. After
// those, a level is only a stable partition of the
// lists, and the last 10 levels stay inside a block.
#include "lists_sort.cuh"
#include "lists_subtree.cuh"

constexpr int warps = 8;
constexpr int rounds = 11;
constexpr int tile_entries = 32 * warps * rounds;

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

template <int D>
Cuts cut_by_lists(Run& run, Buffer<Point<D>> points,
                  Skeleton tree) {
  int n = tree.n;
  bool widest = tree.rules.widest;
  auto tiles_at = [&](int depth) {
    return blocks_for(tree.fullest(depth), tile_entries)
           << depth;
  };
  int upper = 0;
  int tiles = 1;
  for (; upper < tree.levels &&
         tree.fullest(upper) > subtree_points;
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
        depth, widest);
    for (int axis = 0; axis < D; ++axis) {
      // The list that gave the medians is split
      // already.
      if (!widest && axis == depth % D) continue;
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
  else if (widest)
    run.launch_raw<finish_subtrees<D, true>>(
        subtrees, order, splits, axes, xs, ys, zs, n,
        upper, tree.levels);
  else
    run.launch_raw<finish_subtrees<D, false>>(
        subtrees, order, splits, axes, xs, ys, zs, n,
        upper, tree.levels);
  return {order, splits, axes};
}
