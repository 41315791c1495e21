// A kd-tree that cuts each node's box in half, a
// level at a time. It needs no sort: only a scan.
#include "level.cuh"
#include "nearest.cuh"

// A node with too many points puts a plane through
// the middle of its box, if the points differ.
__global__ void choose_plane(Span<Node> nodes,
                             Span<int> splits,
                             Span<const float> low,
                             Span<const float> high,
                             int first, int depth,
                             Rules rules) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= splits.size()) return;
  int id = first + t;
  Node node = nodes[id];
  int axis = choose_axis(low, high, id, depth, rules);
  float from = low[id * rules.dimensions + axis];
  float to = high[id * rules.dimensions + axis];
  bool cut = node.count() > rules.leaf && from < to;
  splits[t] = cut;
  if (!cut) return;

  // Rounding must leave a point on each side.
  float middle = from / 2 + to / 2;
  bool inside = from <= middle && middle < to;
  node.axis = axis;
  node.split = inside ? middle : from;
  nodes[id] = node;
}

// 1 for a point on the left of its node's plane.
template <int D>
__global__ void classify(Span<int> is_left,
                         Span<const Point<D>> points,
                         Span<const int> order,
                         Span<const int> owner,
                         Span<const Node> nodes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= is_left.size()) return;
  Node node = nodes[owner[i]];
  Point<D> point = points[order[i]];
  is_left[i] =
      node.axis < 0 || point[node.axis] <= node.split;
}

// `lefts` is the scan of `is_left`, so one
// subtraction counts the left points of any range.
__device__ inline int first_on_right(
    Node node, Span<const int> is_left,
    Span<const int> lefts) {
  int last = node.end - 1;
  int place = node.begin - lefts[node.begin];
  place += lefts[last];
  return place + is_left[last];
}

// Left points move to the front of their range and
// the rest behind them, both in their old order.
__global__ void partition(Span<int> moved,
                          Span<const int> order,
                          Span<const int> owner,
                          Span<const Node> nodes,
                          Span<const int> is_left,
                          Span<const int> lefts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= order.size()) return;
  Node node = nodes[owner[i]];
  int ahead = lefts[i];
  ahead -= lefts[node.begin];
  int place = node.begin + ahead;
  if (!is_left[i])
    place = first_on_right(node, is_left, lefts) +
            (i - place);
  moved[place] = order[i];
}

__global__ void split(Span<Node> nodes,
                      Span<const int> is_left,
                      Span<const int> lefts,
                      Span<const int> ranks,
                      int first) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= ranks.size()) return;
  Node node = nodes[first + t];
  if (node.axis < 0) return;
  int middle = first_on_right(node, is_left, lefts);
  int next = first + ranks.size();
  int rank = ranks[t];
  branch(nodes, first + t, node, middle, next, rank);
}

template <int D>
void build(Run& run, Buffer<Point<D>> points,
           Rules rules, int max_depth) {
  int n = points.size();
  Tree<D> tree = plant_tree(run, points);
  auto is_left =
      run.allocate<int>("is_left", n, Role::per_place);
  auto lefts =
      run.allocate<int>("lefts", n, Role::per_place);
  auto moved =
      run.allocate<int>("moved", n, Role::order);

  int first = 0;
  int depth = 0;
  for (; depth < max_depth; ++depth) {
    int count = tree.nodes.size() - first;
    run.phase("Depth {}", depth + 1);
    measure_level(run, tree, first);

    run.resize(tree.splits, count);
    run.launch_for<choose_plane>(
        count, tree.nodes, tree.splits, tree.low,
        tree.high, first, depth, rules);
    int splitting = rank_splits(run, tree);
    if (splitting == 0) break;

    run.launch_for<classify<D>>(n, is_left, points,
                                tree.order, tree.owner,
                                tree.nodes);
    run.exclusive_scan(is_left, lefts);
    run.launch_for<partition>(n, moved, tree.order,
                              tree.owner, tree.nodes,
                              is_left, lefts);
    run.swap(tree.order, moved);

    run.resize(tree.nodes,
               first + count + 2 * splitting);
    run.launch_for<split>(count, tree.nodes, is_left,
                          lefts, tree.ranks, first);
    run.launch_for<descend>(n, tree.owner, tree.nodes);
    first += count;
  }
  find_nearest(run, points, tree.order, tree.nodes,
               depth);
}
