// Hands each reference on to the children that it
// touches, or to `order` if its node is a leaf.

// `goes` has three flags for each reference: a node's
// lefts, then its rights, and at the very end those
// of the leaves. One scan then places them all.
struct Slots {
  int left;
  int right;
  int leaf;
};

__device__ inline Slots slots_of(Node node, int i,
                                 int refs) {
  return {node.begin + i, node.end + i, 2 * refs + i};
}

__global__ void classify(Span<int> goes,
                         Span<const Bounds> boxes,
                         Span<const int> owner,
                         Span<const Node> nodes,
                         Span<const long long> best,
                         Span<const uint64_t> keys,
                         int first) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= boxes.size()) return;
  int id = owner[i];
  Node node = nodes[id];
  bool left = false;
  bool right = false;
  if (node.axis >= 0) {
    Bounds box = boxes[i];
    left = box.low[node.axis] < node.split;
    right = box.high[node.axis] > node.split;
  }
  // A box that lies in the plane goes where the
  // winning event counted it.
  if (node.axis >= 0 && !left && !right) {
    int e = int(best[id - first]);
    left = (keys[e] & 3) >= flat_close;
    right = !left;
  }
  Slots slots = slots_of(node, i, boxes.size());
  goes[slots.left] = left;
  goes[slots.right] = right;
  goes[slots.leaf] = node.axis < 0;
}

// Where the next level's nodes, and this level's
// leaves' triangles, begin.
struct Level {
  int first;
  int next;
  int order_shift;
};

__global__ void compact(
    Span<int> refs, Span<int> owner, Span<Bounds> boxes,
    Span<int> order, Span<const int> old_refs,
    Span<const int> old_owner,
    Span<const Bounds> old_boxes,
    Span<const Node> nodes, Span<const int> ranks,
    Span<const int> goes, Span<const int> places,
    Level level) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= old_refs.size()) return;
  int id = old_owner[i];
  Slots slots = slots_of(nodes[id], i, old_refs.size());
  if (goes[slots.leaf]) {
    int place = places[slots.leaf] + level.order_shift;
    order[place] = old_refs[i];
  }
  for (int side = 0; side < 2; ++side) {
    int slot = side ? slots.right : slots.left;
    if (!goes[slot]) continue;
    int place = places[slot];
    int rank = ranks[id - level.first];
    owner[place] = level.next + 2 * rank + side;
    refs[place] = old_refs[i];
    boxes[place] = old_boxes[i];
  }
}

// A node gets its children, or its range of `order`.
__global__ void split(Span<Node> nodes, Span<float> low,
                      Span<float> high,
                      Span<const int> ranks,
                      Span<const int> places,
                      Level level) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= ranks.size()) return;
  int id = level.first + t;
  Node node = nodes[id];
  Slots slots =
      slots_of(node, node.begin, places.size() / 3);
  if (node.axis < 0) {
    int count = node.count();
    node.begin = 0;
    if (count) node.begin = places[slots.leaf];
    if (count) node.begin += level.order_shift;
    node.end = node.begin + count;
    nodes[id] = node;
    return;
  }
  node.left = level.next + 2 * ranks[t];
  node.right = node.left + 1;
  nodes[id] = node;

  Bounds cell = cell_of(low, high, id);
  for (int side = 0; side < 2; ++side) {
    int slot = side ? slots.right : slots.left;
    int from = places[slot];
    int to = places[slot + node.count()];
    int child = node.left + side;
    nodes[child] = Node{-1, NAN, -1, -1, from, to};
    Bounds half = cell;
    (side ? half.low : half.high)[node.axis] =
        node.split;
    for (int a = 0; a < 3; ++a) {
      low[3 * child + a] = half.low[a];
      high[3 * child + a] = half.high[a];
    }
  }
}

// A box that extends past its new cell shrinks to
// the part of its triangle that is inside.
__global__ void clip(Span<Bounds> boxes,
                     Span<const Triangle> triangles,
                     Span<const int> refs,
                     Span<const int> owner,
                     Span<const float> low,
                     Span<const float> high) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= boxes.size()) return;
  int id = owner[i];
  Bounds cell = cell_of(low, high, id);
  Bounds box = boxes[i];
  bool straddles = false;
  for (int a = 0; a < 3; ++a) {
    straddles |= box.low[a] < cell.low[a];
    straddles |= box.high[a] > cell.high[a];
    box.low[a] = max(box.low[a], cell.low[a]);
    box.high[a] = min(box.high[a], cell.high[a]);
  }
  if (!straddles) return;
  Triangle triangle = triangles[refs[i]];
  boxes[i] = clipped(triangle, box);
}
