// The parts of a level that two variants share.
// A node owns a range of `order`, and `owner` names
// the node of each place in it. The nodes of one
// level are neighbours, from `first` on.
#include "rules.cuh"

__device__ inline Node leaf(int begin, int end) {
  return {-1, NAN, -1, -1, begin, end};
}

// At first the root owns every point.
__global__ void plant(Span<int> order, Span<int> owner,
                      Span<Node> nodes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= order.size()) return;
  order[i] = i;
  owner[i] = 0;
  if (i == 0) nodes[0] = leaf(0, order.size());
}

// An empty box, which any point will enlarge.
__global__ void empty_boxes(Span<float> low,
                            Span<float> high,
                            int first) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (first + t >= low.size()) return;
  low[first + t] = INFINITY;
  high[first + t] = -INFINITY;
}

// A thread reads a short stretch of `order`, and
// grows the box of each node in it. One atomic per
// stretch, not per point, limits the contention on
// the root's box.
template <int D>
__global__ void measure(Span<const Point<D>> points,
                        Span<const int> order,
                        Span<const int> owner,
                        Span<float> low,
                        Span<float> high, int first,
                        int stretch) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int i = t * stretch;
  int end = min(i + stretch, order.size());
  while (i < end) {
    int id = owner[i];
    Point<D> least = points[order[i]];
    Point<D> most = least;
    while (++i < end && owner[i] == id) {
      Point<D> point = points[order[i]];
      for (int a = 0; a < D; ++a) {
        least.coordinates[a] = min(least[a], point[a]);
        most.coordinates[a] = max(most[a], point[a]);
      }
    }
    if (id < first) continue;  // A finished leaf.
    for (int a = 0; a < D; ++a) {
      atomicMin(&low[id * D + a], least[a]);
      atomicMax(&high[id * D + a], most[a]);
    }
  }
}

// The widest axis of a node's box, or the next in
// turn along which its points differ at all.
__device__ inline int choose_axis(
    Span<const float> low, Span<const float> high,
    int id, int depth, Rules rules) {
  int d = rules.dimensions;
  int best = depth % d;
  float best_extent = 0;
  for (int turn = 0; turn < d; ++turn) {
    int axis = (depth + turn) % d;
    float extent = high[id * d + axis];
    extent -= low[id * d + axis];
    if (extent <= best_extent) continue;
    best = axis;
    best_extent = extent;
    if (!rules.widest) break;
  }
  return best;
}

// Gives a node its children. `rank` counts the
// nodes before it in this level that split too.
__device__ inline void branch(Span<Node> nodes, int id,
                              Node node, int middle,
                              int next, int rank) {
  node.left = next + 2 * rank;
  node.right = node.left + 1;
  nodes[id] = node;
  nodes[node.left] = leaf(node.begin, middle);
  nodes[node.right] = leaf(middle, node.end);
}

// Each place passes to the child that now owns it.
__global__ void descend(Span<int> owner,
                        Span<const Node> nodes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= owner.size()) return;
  Node node = nodes[owner[i]];
  if (node.left < 0) return;
  bool left = i < nodes[node.left].end;
  owner[i] = left ? node.left : node.right;
}

// The buffers of a tree under construction.
template <int D>
struct Tree {
  Buffer<Point<D>> points;
  Buffer<int> order;
  Buffer<Node> nodes;
  Buffer<int> owner;
  Buffer<float> low;
  Buffer<float> high;
  Buffer<int> splits;
  Buffer<int> ranks;
};

template <int D>
Tree<D> plant_tree(Run& run, Buffer<Point<D>> points) {
  int n = points.size();
  Tree<D> tree{
      points,
      run.allocate<int>("order", n, Role::order),
      run.allocate<Node>("nodes", 1, Role::nodes),
      run.allocate<int>("owner", n, Role::per_place),
      run.allocate<float>("low", 0, Role::box_low),
      run.allocate<float>("high", 0, Role::box_high),
      run.allocate<int>("splits", 0, Role::per_node),
      run.allocate<int>("ranks", 0, Role::per_node)};
  run.phase("Root");
  run.launch_for<plant>(n, tree.order, tree.owner,
                        tree.nodes);
  return tree;
}

// Finds the bounds of the nodes from `first` on.
template <int D>
void measure_level(Run& run, Tree<D> tree, int first) {
  int count = tree.nodes.size() - first;
  run.resize(tree.low, tree.nodes.size() * D);
  run.resize(tree.high, tree.nodes.size() * D);
  run.launch_for<empty_boxes>(count * D, tree.low,
                              tree.high, first * D);

  int n = tree.points.size();
  int stretch = min(blocks_for(n, 4096), 64);
  run.launch_for<measure<D>>(
      blocks_for(n, stretch), tree.points, tree.order,
      tree.owner, tree.low, tree.high, first, stretch);
}

// Ranks the nodes that split, and counts them. This
// count is all that the host reads back of a level.
template <int D>
int rank_splits(Run& run, Tree<D> tree) {
  run.resize(tree.ranks, tree.splits.size());
  return run.exclusive_scan(tree.splits, tree.ranks);
}
