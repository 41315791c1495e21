// The kernels of the space view. Colour is found for each pixel, so it costs nothing for each
// point.
#include "gpu/kernel/job_kernel.hpp"
#include "gpu/raster/space_jobs.hpp"

namespace warpwalk {
inline namespace WARPWALK_BACKEND {

/// Added to the depth of a triangle's back, so that a room is seen through its nearest walls.
constexpr float behind_everything = 8;

__device__ inline void keep_nearest(const SpaceScene& scene, int x, int y, float depth, int item) {
  unsigned long long& pixel = scene.nearest[y * scene.width + x];
  const auto key =
      static_cast<unsigned long long>(__float_as_uint(depth)) << 32 | static_cast<unsigned>(item);
  if (key < pixel) atomicMin(&pixel, key);
}

__device__ inline int point_at(const SpaceScene& scene, int place) {
  const int point = scene.order != nullptr ? scene.order[place] : place;
  return point >= 0 && point < scene.count ? point : -1;
}

__device__ inline Vector3 offset_at(const SplatPoints& job, int place) {
  if (job.shift_count == 0) return {};
  int low = 0;
  for (int high = job.shift_count; high - low > 1;) {
    const int middle = (low + high) / 2;
    (job.shifts[middle].begin <= place ? low : high) = middle;
  }
  return job.shifts[low].offset;
}

/// The pixels of [0, size) whose centres lie in [low, high].
struct PixelRange {
  int first;
  int last;

  __device__ PixelRange(float low, float high, int size)
      : first(static_cast<int>(ceilf(fminf(fmaxf(low - 0.5F, 0), static_cast<float>(size))))),
        last(
            static_cast<int>(floorf(fminf(fmaxf(high - 0.5F, -1), static_cast<float>(size - 1))))) {
  }
};

__device__ inline bool is_dropped(const SpaceScene& scene, int point) {
  return scene.kept != nullptr && scene.kept[point] == 0;
}

__device__ inline void splat(const SplatPoints& job, Vector3 at, int place, bool as_cross) {
  const float radius = as_cross ? job.cross_radius : job.radius;
  const PixelRange columns(at.x - radius, at.x + radius, job.scene.width);
  const PixelRange rows(at.y - radius, at.y + radius, job.scene.height);
  for (int y = rows.first; y <= rows.last; ++y) {
    for (int x = columns.first; x <= columns.last; ++x) {
      const float across = static_cast<float>(x) + 0.5F - at.x;
      const float down = static_cast<float>(y) + 0.5F - at.y;
      if (radius < 1 || (as_cross ? fabsf(fabsf(across) - fabsf(down)) <= 0.3F * radius
                                  : across * across + down * down <= radius * radius)) {
        keep_nearest(job.scene, x, y, at.z, place);
      }
    }
  }
}

__device__ inline Vector3 corner(const SpaceScene& scene, int triangle, int which) {
  const float* at = scene.coordinates + std::int64_t{triangle} * 9 + std::int64_t{which} * 3;
  return {at[0], at[1], at[2]};
}

__device__ inline float edge(Vector3 from, Vector3 to, float x, float y) {
  return (from.x - x) * (to.y - y) - (from.y - y) * (to.x - x);
}

__device__ inline void fill(const FillTriangles& job, int triangle, int lane) {
  const SpaceScene& scene = job.scene;
  const Vector3 a = scene.projection.project(corner(scene, triangle, 0));
  const Vector3 b = scene.projection.project(corner(scene, triangle, 1));
  const Vector3 c = scene.projection.project(corner(scene, triangle, 2));
  const float area = edge(b, c, a.x, a.y);
  if (area == 0) return;
  const PixelRange columns(min(a.x, min(b.x, c.x)), max(a.x, max(b.x, c.x)), scene.width);
  const PixelRange rows(min(a.y, min(b.y, c.y)), max(a.y, max(b.y, c.y)), scene.height);
  for (int y = rows.first + lane; y <= rows.last; y += job.lanes) {
    for (int x = columns.first; x <= columns.last; ++x) {
      const float across = static_cast<float>(x) + 0.5F;
      const float down = static_cast<float>(y) + 0.5F;
      const float u = edge(b, c, across, down) / area;
      const float v = edge(c, a, across, down) / area;
      const float w = edge(a, b, across, down) / area;
      if (u < 0 || v < 0 || w < 0) continue;
      const float depth = (u + v + w) / (u / a.z + v / b.z + w / c.z);
      keep_nearest(scene, x, y, area > 0 ? depth + behind_everything : depth, triangle);
    }
  }
}

/// Walks down from the root for as long as there are children; `goes_right` picks one.
template <class Turn>
__device__ Colour colour_by_node(const ShadeSpace& job, Turn goes_right) {
  TreePath tree_path;
  for (int id = 0; id < job.node_count;) {
    const Node node = job.nodes[id];
    if (min(node.left, node.right) <= id || max(node.left, node.right) >= job.node_count) break;
    const bool right = goes_right(node);
    tree_path = tree_path.child(right);
    id = right ? node.right : node.left;
  }
  return node_colour(tree_path);
}

__device__ inline Colour colour_by_value(const ShadeSpace& job, int item) {
  if (item < 0 || item >= job.values.length) return node_colour({});
  return with_scalar(job.values.scalar, [&](auto zero) {
    const auto value = job.values.at<decltype(zero)>(item);
    if (job.values.is_unwritten(value, item)) return node_colour({});
    return mix(value_colour((static_cast<float>(value) - job.low) * job.per_unit), rgb(0xFFFFFF),
               0.12F);
  });
}

__device__ inline Colour colour_point(const ShadeSpace& job, int place) {
  const int point = point_at(job.scene, place);
  const Colour colour = is_dropped(job.scene, point) ? dropped_colour
                        : job.values.length > 0      ? colour_by_value(job, point)
                                                     : colour_by_node(job, [&](const Node& node) {
                                                    return place >= job.nodes[node.left].end;
                                                  });
  for (int axis = 0; axis < job.scene.floats_per_item; ++axis) {
    const float along =
        job.scene.coordinates[std::int64_t{point} * job.scene.floats_per_item + axis];
    if (along < job.focus_low[axis] || along > job.focus_high[axis])
      return mix(colour, rgb(0x0D1016), 0.6F);
  }
  return colour;
}

__device__ inline Colour colour_triangle(const ShadeSpace& job, int triangle, Vector3 pixel) {
  const SpaceScene& scene = job.scene;
  const Projection& view = scene.projection;
  const Vector3 a = corner(scene, triangle, 0);
  const Vector3 b = corner(scene, triangle, 1);
  const Vector3 c = corner(scene, triangle, 2);
  const Vector3 spot = view.unproject(pixel);
  const Colour colour =
      job.values.length > 0
          ? colour_by_value(job, triangle)
          : colour_by_node(job, [&](const Node& node) {
              // Kept within the triangle, or a wall that lies in a plane would flicker between its
              // sides.
              const float low = min(a[node.axis], min(b[node.axis], c[node.axis]));
              const float high = max(a[node.axis], max(b[node.axis], c[node.axis]));
              return min(max(spot[node.axis], low), high) > node.split;
            });
  const Vector3 normal = ((b - a) * view.per_radius).cross((c - a) * view.per_radius);
  const Vector3 light = view.forward * 0.8F + view.down * 0.5F + view.right * 0.33F;
  const float facing = fabsf(normal.dot(light)) / sqrtf(normal.dot(normal));
  return mix(rgb(0x000000), colour, 0.42F + 0.58F * facing);
}

}  // namespace WARPWALK_BACKEND

WARPWALK_JOB(MarkKept) {
  const Share share = share_of(job.listed_count);
  for (int at = share.begin; at < share.end; at += share.stride) {
    const int point = job.listed[at];
    if (point >= 0 && point < job.count) job.kept[point] = 1;
  }
}

WARPWALK_JOB(SplatPoints) {
  const SpaceScene& scene = job.scene;
  const Share share = share_of(scene.count);
  for (int place = share.begin; place < share.end; place += share.stride) {
    const int point = point_at(scene, place);
    if (point < 0) continue;
    const float* at = scene.coordinates + std::int64_t{point} * scene.floats_per_item;
    const Vector3 position{at[0], at[1], scene.floats_per_item == 3 ? at[2] : 0};
    const Vector3 pixel = scene.projection.project(position + offset_at(job, place));
    if (pixel.z > 0) splat(job, pixel, place, is_dropped(scene, point));
  }
}

WARPWALK_JOB(FillTriangles) {
  const Share share = share_of(job.scene.count * job.lanes);
  for (int item = share.begin; item < share.end; item += share.stride)
    fill(job, item / job.lanes, item % job.lanes);
}

WARPWALK_JOB(ShadeSpace) {
  const SpaceScene& scene = job.scene;
  const Share share = share_of(scene.width * scene.height);
  for (int pixel = share.begin; pixel < share.end; pixel += share.stride) {
    const unsigned long long key = scene.nearest[pixel];
    if (key == SpaceScene::nothing) {
      job.pixels[pixel] = 0;
      continue;
    }
    const auto item = static_cast<int>(key & 0xFFFFFFFFU);
    float depth = __uint_as_float(static_cast<unsigned>(key >> 32));
    if (depth > behind_everything) depth -= behind_everything;
    const int row = pixel / scene.width;
    const Vector3 spot{static_cast<float>(pixel % scene.width) + 0.5F,
                       static_cast<float>(row) + 0.5F, depth};
    const Colour colour =
        scene.floats_per_item == 9 ? colour_triangle(job, item, spot) : colour_point(job, item);
    const float nearness = min(max(0.5F + (Projection::distance - depth) / 2.4F, 0.0F), 1.0F);
    job.pixels[pixel] = (colour & 0xFFFFFFU) | static_cast<Colour>(1 + nearness * 254) << 24;
  }
}

}  // namespace warpwalk
