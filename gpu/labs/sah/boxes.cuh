// Boxes, and the part of a triangle that lies in one.

__device__ inline Bounds cell_of(Span<const float> low,
                                 Span<const float> high,
                                 int id) {
  Bounds cell;
  for (int a = 0; a < 3; ++a) {
    cell.low[a] = low[3 * id + a];
    cell.high[a] = high[3 * id + a];
  }
  return cell;
}

// The chance that a ray meets a box goes with this.
__device__ inline double area(Bounds box) {
  double x = double(box.high[0]) - box.low[0];
  double y = double(box.high[1]) - box.low[1];
  double z = double(box.high[2]) - box.low[2];
  return x * y + y * z + z * x;
}

// Each of a box's six planes adds at most a corner.
struct Polygon {
  double corners[10][3];
  int count;
};

// Keeps the side of a plane that `sign` points to.
__device__ inline void cut(Polygon& part,
                           const Polygon& whole,
                           int axis, double plane,
                           double sign) {
  part.count = 0;
  for (int i = 0; i < whole.count; ++i) {
    const double* from = whole.corners[i];
    const double* to =
        whole.corners[(i + 1) % whole.count];
    double here = (from[axis] - plane) * sign;
    double next = (to[axis] - plane) * sign;
    auto add = [&](double share) {
      double* corner = part.corners[part.count];
      for (int a = 0; a < 3; ++a)
        corner[a] = from[a] + share * (to[a] - from[a]);
      if (share > 0) corner[axis] = plane;
      part.count = min(part.count + 1, 9);
    };
    if (here >= 0) add(0);
    if (here * next < 0) add(here / (here - next));
  }
}

// The box of what is left of a triangle within `box`.
// It is rounded outwards, so no sliver is ever lost.
__device__ inline Bounds clipped(Triangle triangle,
                                 Bounds box) {
  // Polygons are too large for registers, so two
  // take turns and neither is cleared or copied.
  Polygon polygon;
  Polygon half_cut;
  polygon.count = 3;
  for (int i = 0; i < 9; ++i)
    polygon.corners[i / 3][i % 3] =
        triangle.corners[i / 3][i % 3];
  for (int a = 0; a < 3; ++a) {
    cut(half_cut, polygon, a, box.low[a], 1);
    cut(polygon, half_cut, a, box.high[a], -1);
  }
  for (int a = 0; a < 3 && polygon.count; ++a) {
    double least = INFINITY;
    double most = -INFINITY;
    for (int i = 0; i < polygon.count; ++i) {
      least = fmin(least, polygon.corners[i][a]);
      most = fmax(most, polygon.corners[i][a]);
    }
    float from = float(least);
    float to = float(most);
    if (from > least)
      from = nextafterf(from, -INFINITY);
    if (to < most) to = nextafterf(to, INFINITY);
    box.low[a] =
        min(max(from, box.low[a]), box.high[a]);
    box.high[a] = max(min(to, box.high[a]), box.low[a]);
  }
  return box;
}
