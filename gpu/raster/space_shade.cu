// The kernel that colours the space view. It works on pixels, so it costs nothing for each point.
#include "gpu/raster/space_scene.cuh"

namespace warpwalk {
inline namespace WARPWALK_BACKEND {

__device__ inline bool has_children(const ShadedTree& tree, int id) {
  if (id >= tree.count) return false;
  const Node& node = tree.nodes[id];
  return min(node.left, node.right) > id && max(node.left, node.right) < tree.count;
}

/// Walks down for as long as one child holds both `first` and `last`.
__device__ inline StartNode walk_down(const ShadedTree& tree, StartNode at, int first, int last) {
  while (has_children(tree, at.id)) {
    const Node& node = tree.nodes[at.id];
    const int middle = tree.nodes[node.left].end;
    const bool right = first >= middle;
    if (right != (last >= middle)) return at;
    at = {right ? node.right : node.left, at.tree_path.child(right), 0};
  }
  return {at.id, at.tree_path, node_colour(at.tree_path)};
}

__device__ inline Colour colour_by_place(const ShadedTree& tree, int place) {
  const StartNode& start = tree.starts[place >> tree.shift];
  return start.colour != 0 ? start.colour : walk_down(tree, start, place, place).colour;
}

/// Finds the colours of the leaves that spots lie in. A CPU thread colours neighbouring pixels in
/// turn, so it keeps its last path, and goes back up only as far as it must.
class SpotColours {
 public:
  __device__ explicit SpotColours(const ShadedTree& tree) : tree_(tree) {
    path_[0] = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}, 0, {}};
  }

  __device__ __forceinline__ Colour operator()(const Vector3 spot) {
    int last = keeps_path ? last_ : 0;
    if (last > 0 && path_[last].holds(spot)) return colour_;
    while (last > 0 && !path_[--last].holds(spot)) {
    }
    Level at = path_[last];
    while (has_children(tree_, at.id)) {
      const Node& node = tree_.nodes[at.id];
      const bool right = spot[node.axis] > node.split;
      at.tree_path = at.tree_path.child(right);
      at.id = right ? node.right : node.left;
      if constexpr (keeps_path) {
        at.narrow(node, right);
        // A path that is too long replaces its last level.
        last = min(last + 1, kept_levels - 1);
        path_[last] = at;
      }
    }
    last_ = last;
    return colour_ = node_colour(at.tree_path);
  }

 private:
  static constexpr bool keeps_path = this_backend == Backend::cpu;
  static constexpr int kept_levels = keeps_path ? 48 : 1;

  /// A node, with the box of the spots that reach it.
  struct Level {
    Vector3 above;
    Vector3 most;
    int id;
    TreePath tree_path;

    __device__ bool holds(Vector3 spot) const {
      return spot.x > above.x && spot.x <= most.x && spot.y > above.y && spot.y <= most.y &&
             spot.z > above.z && spot.z <= most.z;
    }

    __device__ __forceinline__ void narrow(const Node& node, bool right) {
      const auto along = [&](float& low, float& high) {
        if (right) {
          low = max(low, node.split);
        } else {
          high = min(high, node.split);
        }
      };
      if (node.axis == 0) return along(above.x, most.x);
      if (node.axis == 1) return along(above.y, most.y);
      along(above.z, most.z);
    }
  };

  ShadedTree tree_;
  Level path_[kept_levels];
  int last_ = 0;
  Colour colour_ = 0;
};

__device__ inline Colour colour_by_value(const ShadeSpace& job, int item) {
  if (item < 0 || item >= job.values.length) return node_colour({});
  return with_scalar(job.values.scalar, [&](auto zero) {
    const auto value = job.values.at<decltype(zero)>(item);
    if (job.values.is_unwritten(value, item)) return node_colour({});
    const float share = (static_cast<float>(value) - job.low) * job.per_unit;
    return job.value_colours[static_cast<int>(min(1.0F, max(0.0F, share)) * 6 * 256)];
  });
}

class PointColours {
 public:
  static constexpr bool needs_spots = false;

  __device__ explicit PointColours(const ShadeSpace& job) : job_(job) {
    for (int axis = 0; axis < 3; ++axis)
      has_focus_ |= job.focus_low[axis] > -INFINITY || job.focus_high[axis] < INFINITY;
  }

  __device__ __forceinline__ Colour operator()(int place, Vector3 /*spot*/) {
    const SpaceScene& scene = job_.scene;
    if (!has_focus_ && scene.kept == nullptr && job_.values.length == 0)
      return colour_by_place(job_.tree, place);
    const int point = point_at(scene, place);
    const Colour colour = is_dropped(scene, point) ? dropped_colour
                          : job_.values.length > 0 ? colour_by_value(job_, point)
                                                   : colour_by_place(job_.tree, place);
    for (int axis = 0; has_focus_ && axis < scene.floats_per_item; ++axis) {
      const float along = coordinates_of(scene, point)[axis];
      if (along < job_.focus_low[axis] || along > job_.focus_high[axis])
        return mix(colour, rgb(0x0D1016), 0.6F);
    }
    return colour;
  }

 private:
  const ShadeSpace& job_;
  bool has_focus_ = false;
};

class TriangleColours {
 public:
  static constexpr bool needs_spots = true;

  __device__ explicit TriangleColours(const ShadeSpace& job) : job_(job), leaves_(job.tree) {}

  __device__ __forceinline__ Colour operator()(int triangle, Vector3 spot) {
    const bool is_new = triangle != triangle_;
    if (is_new) measure(triangle);
    const Colour colour = job_.values.length == 0 ? by_node(spot)
                          : is_new                ? colour_by_value(job_, triangle)
                                                  : unlit_;
    unlit_ = colour;
    return ((colour & 0xFF00FF) * brightness_ >> 8 & 0xFF00FF) |
           ((colour & 0xFF00) * brightness_ >> 8 & 0xFF00);
  }

 private:
  __device__ __forceinline__ void measure(int triangle) {
    const Projection& view = job_.scene.projection;
    const Vector3 a = corner(job_.scene, triangle, 0);
    const Vector3 b = corner(job_.scene, triangle, 1);
    const Vector3 c = corner(job_.scene, triangle, 2);
    low_ = {min(a.x, min(b.x, c.x)), min(a.y, min(b.y, c.y)), min(a.z, min(b.z, c.z))};
    high_ = {max(a.x, max(b.x, c.x)), max(a.y, max(b.y, c.y)), max(a.z, max(b.z, c.z))};
    const Vector3 normal = ((b - a) * view.per_radius).cross((c - a) * view.per_radius);
    const Vector3 light = view.forward * 0.8F + view.down * 0.5F + view.right * 0.33F;
    const float facing = fabsf(normal.dot(light)) / sqrtf(normal.dot(normal));
    brightness_ = static_cast<unsigned>(min(1.0F, max(0.0F, 0.42F + 0.58F * facing)) * 256);
    triangle_ = triangle;
  }

  __device__ __forceinline__ Colour by_node(Vector3 spot) {
    // Kept within the triangle, or a wall that lies in a plane would flicker between its sides.
    const auto within = [&](int axis) { return min(max(spot[axis], low_[axis]), high_[axis]); };
    return leaves_({within(0), within(1), within(2)});
  }

  const ShadeSpace& job_;
  SpotColours leaves_;
  int triangle_ = -1;
  Vector3 low_;
  Vector3 high_;
  unsigned brightness_ = 0;  ///< In 256ths.
  Colour unlit_ = 0;
};

/// A CPU takes a row's pixels in groups, to skip empty ones and to unproject several at once.
constexpr int shaded_group = this_backend == Backend::cpu ? 16 : 1;

template <class Colours>
__device__ __forceinline__ void shade_group(const ShadeSpace& job, const unsigned long long* keys,
                                            int column, int row, Colours& colours, Colour* pixels) {
  unsigned long long common = SpaceScene::nothing;
  for (int slot = 0; slot < shaded_group; ++slot) common &= keys[slot];
  if (common == SpaceScene::nothing) {
    for (int slot = 0; slot < shaded_group; ++slot) pixels[slot] = 0;
    return;
  }
  const Projection view = job.scene.projection;
  float nearness[shaded_group];
  PositionBatch<shaded_group> spots;
  WARPWALK_SIMD
  for (int slot = 0; slot < shaded_group; ++slot) {
    const float biased = __uint_as_float(static_cast<unsigned>(keys[slot] >> 32));
    const unsigned is_behind = biased > behind_everything ? ~0U : 0;
    const float depth = biased - __uint_as_float(__float_as_uint(behind_everything) & is_behind);
    nearness[slot] = 0.5F + (Projection::distance - depth) / 2.4F;
    if constexpr (Colours::needs_spots) {
      spots.set(slot, view.unproject({static_cast<float>(column + slot) + 0.5F,
                                      static_cast<float>(row) + 0.5F, depth}));
    }
  }
  for (int slot = 0; slot < shaded_group; ++slot) {
    const int item = max(static_cast<int>(keys[slot] & 0xFFFFFFFFU), 0);
    if (Colours::needs_spots) prefetch(coordinates_of(job.scene, item));
    if (job.values.length > 0) prefetch(job.values.data + std::int64_t{item} * job.values.stride);
  }
  for (int slot = 0; slot < shaded_group; ++slot) {
    if (keys[slot] == SpaceScene::nothing) {
      pixels[slot] = 0;
      continue;
    }
    const Colour colour = colours(static_cast<int>(keys[slot] & 0xFFFFFFFFU),
                                  Colours::needs_spots ? spots[slot] : Vector3{});
    const auto alpha = static_cast<Colour>(1 + min(1.0F, max(0.0F, nearness[slot])) * 254);
    pixels[slot] = (colour & 0xFFFFFFU) | alpha << 24;
  }
}

template <class Colours>
__device__ void shade_share(const ShadeSpace& job) {
  const SpaceScene& scene = job.scene;
  const int per_row = (scene.width + shaded_group - 1) / shaded_group;
  const Share share = share_of(per_row * scene.height);
  Colours colours(job);
  for (int group = share.begin; group < share.end; group += share.stride) {
    const int row = group / per_row;
    const int column = group % per_row * shaded_group;
    const int first = row * scene.width + column;
    const int count = min(shaded_group, scene.width - column);
    unsigned long long keys[shaded_group];
    Colour pixels[shaded_group];
    const bool is_whole = shaded_group == 1 || count == shaded_group;
    for (int slot = 0; slot < shaded_group && !is_whole; ++slot)
      keys[slot] = slot < count ? scene.nearest[first + slot] : SpaceScene::nothing;
    shade_group(job, is_whole ? scene.nearest + first : keys, column, row, colours,
                is_whole ? job.pixels + first : pixels);
    for (int slot = 0; slot < count && !is_whole; ++slot) job.pixels[first + slot] = pixels[slot];
  }
}

}  // namespace WARPWALK_BACKEND

WARPWALK_JOB(ListValueColours) {
  const Share share = share_of(ListValueColours::steps + 1);
  for (int step = share.begin; step < share.end; step += share.stride) {
    const float middle = (static_cast<float>(step) + 0.5F) / ListValueColours::steps;
    job.colours[step] = mix(value_colour(middle), rgb(0xFFFFFF), 0.12F);
  }
}

WARPWALK_JOB(FindStartNodes) {
  const ShadedTree& tree = job.tree;
  const Share share = share_of(tree.start_count);
  for (int start = share.begin; start < share.end; start += share.stride) {
    const int first = start << tree.shift;
    tree.starts[start] = walk_down(tree, {}, first, first | ((1 << tree.shift) - 1));
  }
}

WARPWALK_JOB(ShadeSpace) {
  if (job.scene.floats_per_item == 9) return shade_share<TriangleColours>(job);
  shade_share<PointColours>(job);
}

}  // namespace warpwalk
