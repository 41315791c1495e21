// A balanced kd-tree, a level at a time: sort each
// node's points along its axis, and cut in the middle.
#include "level.cuh"
#include "nearest.cuh"

// A node with too many points picks an axis.
__global__ void choose(Span<Node> nodes,
                       Span<int> splits,
                       Span<const float> low,
                       Span<const float> high,
                       int first, int depth,
                       Rules rules) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= splits.size()) return;
  int id = first + t;
  Node node = nodes[id];
  splits[t] = node.count() > rules.leaf;
  if (node.count() <= rules.leaf) return;
  node.axis = choose_axis(low, high, id, depth, rules);
  nodes[id] = node;
}

// Bits that sort as the float itself does.
__device__ inline unsigned ordered_bits(float value) {
  unsigned bits = __float_as_uint(value);
  return bits >> 31 ? ~bits : bits | 0x80000000;
}

// The node is the high half of a key, so one sort
// orders every node's points and mixes no nodes.
template <int D>
__global__ void make_keys(Span<uint64_t> keys,
                          Span<const Point<D>> points,
                          Span<const int> order,
                          Span<const int> owner,
                          Span<const Node> nodes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= keys.size()) return;
  Node node = nodes[owner[i]];
  uint64_t key = uint64_t(node.begin) << 32;
  if (node.axis >= 0)
    key |= ordered_bits(points[order[i]][node.axis]);
  keys[i] = key;
}

// Each range is sorted along its node's axis, so
// the median is simply the middle point.
template <int D>
__global__ void split(Span<Node> nodes,
                      Span<const Point<D>> points,
                      Span<const int> order,
                      Span<const int> ranks,
                      int first) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= ranks.size()) return;
  Node node = nodes[first + t];
  if (node.axis < 0) return;
  int middle = node.begin + (node.count() + 1) / 2;
  node.split = points[order[middle - 1]][node.axis];
  int next = first + ranks.size();
  int rank = ranks[t];
  branch(nodes, first + t, node, middle, next, rank);
}

template <int D>
void build(Run& run, Buffer<Point<D>> points,
           Rules rules, int max_depth) {
  int n = points.size();
  Tree<D> tree = plant_tree(run, points);
  auto keys = run.allocate<uint64_t>("keys", n,
                                     Role::place_keys);
  int key_bits = 32;
  while (n >> (key_bits - 32)) ++key_bits;

  int first = 0;
  int depth = 0;
  for (; depth < max_depth; ++depth) {
    int fullest = blocks_for(n, 1 << depth);
    if (fullest <= rules.leaf) break;
    int count = tree.nodes.size() - first;
    run.phase("Depth {}", depth + 1);
    measure_level(run, tree, first);

    run.resize(tree.splits, count);
    run.launch_for<choose>(
        count, tree.nodes, tree.splits, tree.low,
        tree.high, first, depth, rules);
    int splitting = rank_splits(run, tree);

    run.launch_for<make_keys<D>>(n, keys, points,
                                 tree.order, tree.owner,
                                 tree.nodes);
    run.sort_pairs(keys, tree.order, key_bits);

    run.resize(tree.nodes,
               first + count + 2 * splitting);
    run.launch_for<split<D>>(count, tree.nodes, points,
                             tree.order, tree.ranks,
                             first);
    run.launch_for<descend>(n, tree.owner, tree.nodes);
    first += count;
  }
  find_nearest(run, points, tree.order, tree.nodes,
               depth);
}
