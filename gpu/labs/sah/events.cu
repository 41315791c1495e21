// A kd-tree over triangles, by the surface area
// heuristic, with all nodes of a level at once. A
// node owns a range of `refs`; a triangle that
// straddles a plane has a reference on each side.
#include "planes.cuh"
#include "ray.cuh"
#include "sides.cuh"

__global__ void plant(Span<Node> nodes, Span<float> low,
                      Span<float> high, int count) {
  nodes[0] = Node{-1, NAN, -1, -1, 0, count};
  for (int a = 0; a < 3; ++a) {
    low[a] = INFINITY;
    high[a] = -INFINITY;
  }
}

__global__ void bound(Span<Bounds> boxes,
                      Span<const Triangle> triangles,
                      Span<int> refs, Span<int> owner,
                      Span<float> low,
                      Span<float> high) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= triangles.size()) return;
  Triangle triangle = triangles[i];
  auto [p, q, r] = triangle.corners;
  Bounds box;
  for (int a = 0; a < 3; ++a) {
    box.low[a] = min(p[a], min(q[a], r[a]));
    box.high[a] = max(p[a], max(q[a], r[a]));
    atomicMin(&low[a], box.low[a]);
    atomicMax(&high[a], box.high[a]);
  }
  boxes[i] = box;
  refs[i] = i;
  owner[i] = 0;
}

// A node takes its cheapest plane, if it has one.
__global__ void choose(Span<Node> nodes,
                       Span<int> splits,
                       Span<const long long> best,
                       Span<const Candidate> candidates,
                       int first, int leaf) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= splits.size()) return;
  Node node = nodes[first + t];
  int e = int(best[t]);
  bool cut = e >= 0 && node.count() > leaf;
  splits[t] = cut;
  if (!cut) return;
  Candidate plane = candidates[e];
  node.axis = plane.axis;
  node.split = plane.position;
  nodes[first + t] = node;
}

// The buffers of a tree under construction.
struct Builder {
  Run& run;
  Buffer<Triangle> triangles;

  template <class T>
  Buffer<T> make(const char* name,
                 Role role = Role::values) {
    return run.allocate<T>(name, 0, role);
  }

  Buffer<Node> nodes = make<Node>("nodes", Role::nodes);
  Buffer<int> order = make<int>("order", Role::order);
  Buffer<float> low = make<float>("low");
  Buffer<float> high = make<float>("high");
  Buffer<Bounds> boxes =
      make<Bounds>("boxes", Role::bounds);
  Buffer<int> refs =
      make<int>("refs", Role::references);
  Buffer<int> owner = make<int>("owner");
  Buffer<uint64_t> keys =
      make<uint64_t>("keys", Role::event_keys);
  Buffer<int> events =
      make<int>("events", Role::event_boxes);
  Buffer<int> is_open =
      make<int>("is_open", Role::per_event);
  Buffer<int> opened =
      make<int>("opened", Role::per_event);
  Buffer<Candidate> candidates =
      make<Candidate>("candidates", Role::candidates);
  Buffer<long long> best =
      make<long long>("best", Role::bids);
  Buffer<int> splits =
      make<int>("splits", Role::per_node);
  Buffer<int> ranks =
      make<int>("ranks", Role::per_node);
  Buffer<int> goes = make<int>("goes", Role::sides);
  Buffer<int> places =
      make<int>("places", Role::side_places);
  Buffer<Bounds> old_boxes = make<Bounds>("old_boxes");
  Buffer<int> old_refs = make<int>("old_refs");
  Buffer<int> old_owner = make<int>("old_owner");

  void resize(int length, auto... buffers) {
    (run.resize(buffers, length), ...);
  }

  void plant_root() {
    int n = triangles.size();
    resize(1, nodes);
    resize(3, low, high);
    run.launch<plant>(1, 1, nodes, low, high, n);
    resize(n, boxes, refs, owner);
    run.launch_for<bound>(n, boxes, triangles, refs,
                          owner, low, high);
  }

  void find_planes(int first, Prices prices, int leaf) {
    int count = nodes.size() - first;
    int n = 6 * refs.size();
    resize(n, keys, events);
    run.launch_for<make_events>(
        refs.size(), keys, events, boxes, owner, first);
    int key_bits = 34;
    while (3 * count >> (key_bits - 34)) ++key_bits;
    run.sort_pairs(keys, events, key_bits);

    resize(n, is_open, opened);
    run.launch_for<flag_opens>(n, keys, is_open);
    run.exclusive_scan(is_open, opened);
    resize(n, candidates);
    run.launch_for<price>(n, candidates, keys, opened,
                          nodes, low, high, first,
                          prices);

    resize(count, best, splits, ranks);
    run.launch_for<open_bids>(count, best, nodes,
                              first);
    run.launch_for<place_bids>(n, best, candidates,
                               first);
    run.launch_for<choose>(count, nodes, splits, best,
                           candidates, first, leaf);
  }

  void hand_down(int first) {
    int n = refs.size();
    int splitting = run.exclusive_scan(splits, ranks);
    resize(3 * n, goes, places);
    run.launch_for<classify>(n, goes, boxes, owner,
                             nodes, best, keys, first);
    int total = run.exclusive_scan(goes, places);
    int going_on = run.read(places, 2 * n);
    Level level{first, nodes.size(),
                order.size() - going_on};

    run.swap(refs, old_refs);
    run.swap(owner, old_owner);
    run.swap(boxes, old_boxes);
    resize(going_on, refs, owner, boxes);
    resize(total + level.order_shift, order);
    run.launch_for<compact>(n, refs, owner, boxes,
                            order, old_refs, old_owner,
                            old_boxes, nodes, ranks,
                            goes, places, level);

    resize(level.next + 2 * splitting, nodes);
    resize(3 * nodes.size(), low, high);
    run.launch_for<split>(ranks.size(), nodes, low,
                          high, ranks, places, level);
    if (going_on == 0) return;
    run.launch_for<clip>(going_on, boxes, triangles,
                         refs, owner, low, high);
  }
};

inline void build(Run& run, Buffer<Triangle> triangles,
                  Prices prices, int leaf,
                  int max_depth) {
  Builder tree{run, triangles};
  run.phase("Root");
  tree.plant_root();
  int depth = 0;
  for (int first = 0; tree.refs.size() > 0; ++depth) {
    run.phase("Depth {}", depth + 1);
    int next = tree.nodes.size();
    // At the last depth, no node is too full.
    tree.find_planes(
        first, prices,
        depth < max_depth ? leaf : INT_MAX);
    tree.hand_down(first);
    first = next;
  }
  trace_ray(run, triangles, tree.order, tree.nodes,
            tree.low, tree.high, depth);
}
