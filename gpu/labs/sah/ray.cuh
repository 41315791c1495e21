// The first triangle that a ray hits. Cells are taken
// front to back, and once there is a hit, any cell
// that begins behind it is skipped.
#include "../kdtree/walk.cuh"

struct Vector {
  double x, y, z;

  __device__ double operator[](int axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  __device__ Vector operator-(Vector b) const {
    return {x - b.x, y - b.y, z - b.z};
  }
  __device__ double dot(Vector b) const {
    return x * b.x + y * b.y + z * b.z;
  }
  __device__ Vector cross(Vector b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z,
            x * b.y - y * b.x};
  }
};

struct Ray {
  Vector origin;
  Vector direction;  // Of length 1.

  // How far along it enters a box, a little early so
  // that rounding never hides a hit.
  __device__ float entry(Bounds box) const {
    double enter = 0;
    double leave = INFINITY;
    for (int a = 0; a < 3; ++a) {
      double from = box.low[a] - origin[a];
      double to = box.high[a] - origin[a];
      if (direction[a] == 0) {
        if (from > 0 || to < 0) return INFINITY;
        continue;
      }
      from /= direction[a];
      to /= direction[a];
      enter = fmax(enter, fmin(from, to));
      leave = fmin(leave, fmax(from, to));
    }
    enter *= 1 - 1e-6;
    return enter <= leave ? float(enter) : INFINITY;
  }

  // Moller and Trumbore's test.
  __device__ double distance(Triangle triangle) const {
    auto corner = [&](int i) {
      Point<3> p = triangle.corners[i];
      return Vector{p[0], p[1], p[2]};
    };
    Vector side = corner(1) - corner(0);
    Vector other = corner(2) - corner(0);
    Vector offset = origin - corner(0);
    Vector p = direction.cross(other);
    Vector q = offset.cross(side);
    double scale = side.dot(p);
    double u = offset.dot(p) / scale;
    double v = direction.dot(q) / scale;
    double t = other.dot(q) / scale;
    // A ray must not slip between two neighbours.
    bool inside =
        min(u, v) >= -1e-12 && u + v <= 1 + 1e-12;
    return inside && t > 0 ? t : double(INFINITY);
  }
};

struct FirstHit {
  Span<const Triangle> triangles;
  Span<const int> order;
  Span<const float> low;
  Span<const float> high;
  Span<int> hit;
  Span<float> length;
  Ray ray;
  double reach = INFINITY;

  __device__ bool prefers_right(Node node) const {
    return ray.direction[node.axis] < 0;
  }

  __device__ float gap(Node, int child, float) const {
    return ray.entry(cell_of(low, high, child));
  }

  __device__ void look_through(Node leaf) {
    for (int i = leaf.begin; i < leaf.end; ++i) {
      int index = order[i];
      double t = ray.distance(triangles[index]);
      if (t >= reach) continue;
      reach = t;
      hit[0] = index;
      length[0] = float(t);
    }
  }
};

__global__ void traverse(
    Span<int> hit, Span<float> length, Span<int> marks,
    Span<const Triangle> triangles,
    Span<const int> order, Span<const Node> nodes,
    Span<const float> low, Span<const float> high,
    Shared<int> stack, Shared<float> gaps, Ray ray) {
  hit[0] = -1;
  length[0] = INFINITY;
  FirstHit seeker{triangles, order,  low, high,
                  hit,       length, ray};
  float gap = ray.entry(cell_of(low, high, 0));
  walk(nodes, marks, stack, gaps, seeker, gap);
}

inline void trace_ray(Run& run,
                      Buffer<Triangle> triangles,
                      Buffer<int> order,
                      Buffer<Node> nodes,
                      Buffer<float> low,
                      Buffer<float> high, int depth) {
  if (!*run.text("ray")) return;
  auto at = [&](int i) { return run.number("ray", i); };
  Ray ray{{at(0), at(1), at(2)}, {at(3), at(4), at(5)}};

  run.phase("Ray");
  auto marks = start_walk(run, nodes);
  auto hit = run.allocate<int>("hit", 1, Role::picks);
  auto length =
      run.allocate<float>("length", 1, Role::reach);
  auto stack = run.shared<int>("stack", depth + 1);
  auto gaps = run.shared<float>("gaps", depth + 1);
  run.launch<traverse>(1, 1, hit, length, marks,
                       triangles, order, nodes, low,
                       high, stack, gaps, ray);
}
