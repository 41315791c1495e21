// The median kd-tree, with no sort at each level. Two
// methods find the same cuts: `lists` sorts once for
// each axis, and `select` counts in histograms.
#include "rules.cuh"
#include "nearest.cuh"

#include "gpu/runtime/cuda/untraced.cuh"
#include "../radix/sortable.cuh"
#include "../scan/tiles.cuh"
#include "skeleton.cuh"
#include "lists.cuh"
#include "select.cuh"

// Each thread makes a node, and its children too if
// they are the last level. Nodes go out through
// shared memory, so that the stores are whole.
__global__ void write_nodes(Node* nodes,
                            const float* splits,
                            const int* axes,
                            Skeleton tree) {
  Rules rules = tree.rules;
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
  int rank = small > rules.leaf
                 ? first + t
                 : range.begin - (first + t) * small;
  int left = (2 << depth) - 1 + 2 * rank;
  bool split =
      depth < tree.levels && range.size() > rules.leaf;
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
  Skeleton tree{points.size(), 0, rules};
  while (tree.levels < max_depth &&
         tree.fullest(tree.levels) > rules.leaf)
    ++tree.levels;
  bool selects = run.chose("method", "auto")
                     ? tree.n > 1 << 20
                     : run.chose("method", "select");
  Cuts cuts = selects
                  ? cut_by_selection(run, points, tree)
                  : cut_by_lists(run, points, tree);

  run.phase("Nodes");
  auto nodes = run.allocate<Node>("nodes", tree.nodes(),
                                  Role::nodes);
  int blocks = tree.levels > 8
                   ? 7 + (1 << (tree.levels - 8))
                   : max(tree.levels, 1);
  run.launch_raw<write_nodes>({blocks, 256}, nodes,
                              cuts.splits, cuts.axes,
                              tree);
  find_nearest(run, points, cuts.order, nodes,
               tree.levels);
}
