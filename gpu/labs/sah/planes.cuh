// Finds the cheapest plane of every node of a level.
//
// The cost can only be least where a box starts or
// ends, so those are the events. A node with n boxes
// has 2n on each axis, side by side once sorted.
#include "boxes.cuh"

// At one position, events sort in this order. A flat
// box opens and closes there, between the others.
enum Event { end, flat_open, flat_close, begin };

__device__ inline bool opens(uint64_t key) {
  return key & 1;
}

// Node and axis, then position, then kind. Adding 0
// turns -0 into 0.
__device__ inline uint64_t key_of(int segment,
                                  float position,
                                  Event kind) {
  unsigned bits = __float_as_uint(position + 0.0f);
  bits = bits >> 31 ? ~bits : bits | 0x80000000;
  uint64_t place = uint64_t(segment) << 32 | bits;
  return place << 2 | kind;
}

__device__ inline float position_of(uint64_t key) {
  unsigned bits = unsigned(key >> 2);
  return __uint_as_float(bits >> 31 ? bits & 0x7FFFFFFF
                                    : ~bits);
}

__global__ void make_events(Span<uint64_t> keys,
                            Span<int> events,
                            Span<const Bounds> boxes,
                            Span<const int> owner,
                            int first) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= boxes.size()) return;
  Bounds box = boxes[i];
  int segment = 3 * (owner[i] - first);
  for (int a = 0; a < 3; ++a, ++segment) {
    bool flat = box.low[a] == box.high[a];
    Event on = flat ? flat_open : begin;
    Event off = flat ? flat_close : end;
    int e = 6 * i + 2 * a;
    keys[e] = key_of(segment, box.low[a], on);
    keys[e + 1] = key_of(segment, box.high[a], off);
    events[e] = i;
    events[e + 1] = i;
  }
}

__global__ void flag_opens(Span<const uint64_t> keys,
                           Span<int> is_open) {
  int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e < keys.size()) is_open[e] = opens(keys[e]);
}

struct Prices {
  float traversal;  // In tests of one triangle.
  float empty_bonus;
};

// The cost of a plane: what a ray that is in the cell
// can expect to test. A leaf costs its count.
__device__ inline float cost_of(Bounds cell,
                                Candidate plane,
                                Prices prices) {
  int a = plane.axis;
  // Cutting off nothing would go on for ever.
  if (area(cell) == 0 || cell.low[a] == cell.high[a] ||
      (plane.position == cell.low[a] && !plane.left) ||
      (plane.position == cell.high[a] && !plane.right))
    return INFINITY;
  Bounds left = cell;
  Bounds right = cell;
  left.high[a] = right.low[a] = plane.position;
  double tests = area(left) * plane.left +
                 area(right) * plane.right;
  if (!plane.left || !plane.right)
    tests *= 1 - prices.empty_bonus;
  return float(prices.traversal + tests / area(cell));
}

// Less its value at the start of a node's axis, the
// scan `opened` is a segmented one. A box that has
// opened is on the left, and one that has not closed
// is on the right; every event does one or the other.
__global__ void price(Span<Candidate> candidates,
                      Span<const uint64_t> keys,
                      Span<const int> opened,
                      Span<const Node> nodes,
                      Span<const float> low,
                      Span<const float> high, int first,
                      Prices prices) {
  int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e >= keys.size()) return;
  uint64_t key = keys[e];
  int id = first + int(key >> 34) / 3;
  int axis = int(key >> 34) % 3;
  Node node = nodes[id];
  int start = 6 * node.begin + 2 * axis * node.count();
  int left = opened[e];
  left -= opened[start];
  int closed = e - start - left + !opens(key);
  Candidate plane{INFINITY, position_of(key),
                  left,     node.count() - closed,
                  axis,     id};

  // Of equal events, only one has the true counts.
  int twin = opens(key) ? e - 1 : e + 1;
  bool outer = twin < 0 || twin == keys.size();
  if (outer || keys[twin] != key)
    plane.cost =
        cost_of(cell_of(low, high, id), plane, prices);
  candidates[e] = plane;
}

// With the cost in the high half and the event in the
// low, one atomic minimum finds both.
__device__ inline long long bid(float cost, int e) {
  return (long long)__float_as_int(cost) << 32 | e;
}

// A plane must be cheaper than staying a leaf.
__global__ void open_bids(Span<long long> best,
                          Span<const Node> nodes,
                          int first) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= best.size()) return;
  best[t] = bid(nodes[first + t].count(), 0) - 1;
}

__global__ void place_bids(
    Span<long long> best,
    Span<const Candidate> candidates, int first) {
  int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e >= candidates.size()) return;
  Candidate plane = candidates[e];
  if (plane.cost == INFINITY) return;
  int t = plane.node - first;
  atomicMin(&best[t], bid(plane.cost, e));
}
