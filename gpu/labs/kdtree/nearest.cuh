// The k nearest points to a query. Once k are known,
// they lie in a ball, which only ever shrinks, and a
// cell that the ball does not reach is skipped.
#include "walk.cuh"

template <int D>
struct Nearest {
  Span<const Point<D>> points;
  Span<const int> order;
  Span<int> nearest;
  Span<float> distances;
  Span<float> radius;
  Point<3> query;
  float reach = INFINITY;
  int found = 0;

  __device__ bool prefers_right(Node node) const {
    return query[node.axis] > node.split;
  }

  // The far child lies beyond the plane.
  __device__ float gap(Node node, int child,
                       float parent_gap) const {
    bool near =
        (child == node.right) == prefers_right(node);
    float to_plane =
        fabsf(query[node.axis] - node.split);
    return near ? parent_gap
                : max(parent_gap, to_plane);
  }

  __device__ double distance_to(int index) const {
    Point<D> point = points[index];
    double sum = 0;
    for (int axis = 0; axis < D; ++axis) {
      double along = double(point[axis]) - query[axis];
      sum += along * along;
    }
    return sqrt(sum);
  }

  // Different distances can round to the same float,
  // above all denormal ones. Then compare as doubles.
  __device__ bool is_closer(double distance,
                            int rank) const {
    float stored = distances[rank];
    if (float(distance) != stored)
      return distance < stored;
    return distance < distance_to(nearest[rank]);
  }

  // An insertion sort keeps the closest first.
  __device__ void look_through(Node leaf) {
    int k = nearest.size();
    for (int i = leaf.begin; i < leaf.end; ++i) {
      int index = order[i];
      double distance = distance_to(index);
      if (found == k && !is_closer(distance, k - 1))
        continue;
      found = min(found + 1, k);
      int at = found - 1;
      for (; at > 0; --at) {
        if (!is_closer(distance, at - 1)) break;
        nearest[at] = nearest[at - 1];
        distances[at] = distances[at - 1];
      }
      nearest[at] = index;
      distances[at] = float(distance);
      if (found == k) reach = distances[k - 1];
    }
    radius[0] = reach;
  }
};

template <int D>
__global__ void search(
    Span<int> nearest, Span<float> distances,
    Span<float> radius, Span<int> marks,
    Span<const Point<D>> points, Span<const int> order,
    Span<const Node> nodes, Shared<int> stack,
    Shared<float> gaps, Point<3> query) {
  Nearest<D> seeker{points,    order,  nearest,
                    distances, radius, query};
  walk(nodes, marks, stack, gaps, seeker, 0);
}

template <int D>
void find_nearest(Run& run, Buffer<Point<D>> points,
                  Buffer<int> order, Buffer<Node> nodes,
                  int depth) {
  if (!*run.text("query")) return;
  Point<3> query;
  for (int axis = 0; axis < 3; ++axis)
    query.coordinates[axis] = run.number("query", axis);
  int k = min(run.setting("k"), points.size());

  run.phase("Search");
  auto marks = start_walk(run, nodes);
  auto nearest =
      run.allocate<int>("nearest", k, Role::picks);
  auto distances = run.allocate<float>("distances", k);
  auto radius =
      run.allocate<float>("radius", 1, Role::reach);
  auto stack = run.shared<int>("stack", depth + 1);
  auto gaps = run.shared<float>("gaps", depth + 1);
  run.launch<search<D>>(1, 1, nearest, distances,
                        radius, marks, points, order,
                        nodes, stack, gaps, query);
}
