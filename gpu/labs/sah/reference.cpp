// Checks a tree of triangles: every part of every triangle is in a leaf that lists it, the root has
// the cheapest plane, and the ray hits the same triangle as with brute force.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "gpu/labs/cancellable_sort.hpp"
#include "gpu/labs/references.hpp"
#include "gpu/model/geometry.hpp"

namespace warpwalk {
namespace {

using Corner = std::array<double, 3>;
using Outline3 = std::vector<Corner>;

Corner minus(Corner a, Corner b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
double dot(Corner a, Corner b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Corner cross(Corner a, Corner b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

std::pair<double, double> extent_of(const Outline3& shape, int axis) {
  const auto [low, high] =
      std::ranges::minmax(shape, {}, [axis](const Corner& corner) { return corner[axis]; });
  return {low[axis], high[axis]};
}

Outline3 half_of(const Outline3& shape, int axis, double plane, bool upper) {
  Outline3 half;
  Corner last = shape.back();
  for (const Corner& next : shape) {
    if ((last[axis] > plane) != (next[axis] > plane)) {
      const double share = (plane - last[axis]) / (next[axis] - last[axis]);
      half.push_back({std::lerp(last[0], next[0], share), std::lerp(last[1], next[1], share),
                      std::lerp(last[2], next[2], share)});
    }
    if ((next[axis] > plane) == upper) half.push_back(next);
    last = next;
  }
  return half;
}

class SahCheck {
 public:
  explicit SahCheck(const RunBuffers& run)
      : run_(run),
        settings_(run.settings()),
        triangles_(run.input<std::array<float, 9>>("triangles")),
        order_(run.result<int>("order")),
        nodes_(run.result<Node>("nodes")) {
    for (const auto& triangle : triangles_) {
      for (const float coordinate : triangle)
        slack_ = std::max(slack_, 1e-9 * std::abs(coordinate));
    }
  }

  Mismatch check_result() {
    for (int id = 0; id < std::ssize(nodes_); ++id) {
      CancelScope::check_at(id);
      if (!is_valid(id))
        return fmt::format("Node {} has a child, an axis or a triangle that does not exist.", id);
    }
    for (int triangle = 0; triangle < std::ssize(triangles_); ++triangle) {
      run_.pace(std::size_t{8} * triangle, 8 * triangles_.size());
      if (!covers(0, shape_of(triangle), triangle))
        return fmt::format("Triangle {} is missing from a leaf that it passes through.", triangle);
    }
    if (Mismatch mismatch = check_root()) return mismatch;
    return settings_.text("ray").empty() ? std::nullopt : check_ray();
  }

 private:
  Outline3 shape_of(int triangle) const {
    const auto& at = triangles_[triangle];
    return {{at[0], at[1], at[2]}, {at[3], at[4], at[5]}, {at[6], at[7], at[8]}};
  }

  /// Also sorts a leaf's triangles, to be searched.
  bool is_valid(int id) {
    const Node& node = nodes_[id];
    if (node.left >= 0)
      return std::min(node.left, node.right) > id &&
             std::max(node.left, node.right) < std::ssize(nodes_) && node.axis >= 0 &&
             node.axis < 3;
    if (node.begin < 0 || node.begin > node.end || node.end > std::ssize(order_)) return false;
    std::sort(order_.begin() + node.begin, order_.begin() + node.end);
    return node.begin == node.end ||
           (order_[node.begin] >= 0 && order_[node.end - 1] < std::ssize(triangles_));
  }

  bool covers(int id, const Outline3& shape, int triangle) const {
    const Node& node = nodes_[id];
    if (node.left < 0)
      return std::binary_search(order_.begin() + node.begin, order_.begin() + node.end, triangle);
    const auto [low, high] = extent_of(shape, node.axis);
    const bool left = low < node.split - slack_;
    const bool right = high > node.split + slack_;
    if (!left && !right)
      return covers(node.left, shape, triangle) || covers(node.right, shape, triangle);
    if (left != right) return covers(left ? node.left : node.right, shape, triangle);
    return covers(node.left, half_of(shape, node.axis, node.split, false), triangle) &&
           covers(node.right, half_of(shape, node.axis, node.split, true), triangle);
  }

  /// The root's boxes are those of whole triangles, so its costs can be found by counting.
  Mismatch check_root() const {
    std::array<std::vector<double>, 3> lows;
    std::array<std::vector<double>, 3> highs;
    std::array<std::vector<double>, 3> flats;
    Corner size{};
    for (int axis = 0; axis < 3; ++axis) {
      for (int triangle = 0; triangle < std::ssize(triangles_); ++triangle) {
        CancelScope::check_at(triangle);
        const auto [low, high] = extent_of(shape_of(triangle), axis);
        lows[axis].push_back(low);
        highs[axis].push_back(high);
        if (low == high) flats[axis].push_back(low);
      }
      for (auto* sorted : {&lows[axis], &highs[axis], &flats[axis]}) sort_cancellably(*sorted);
      size[axis] = highs[axis].back() - lows[axis].front();
    }
    const double traversal = settings_.number("traversal-cost");
    const double bonus = settings_.number("empty-bonus");
    const auto cost = [&](int axis, double plane) {
      const auto area = [&](double depth) {
        return depth * (size[(axis + 1) % 3] + size[(axis + 2) % 3]) +
               size[(axis + 1) % 3] * size[(axis + 2) % 3];
      };
      const double before = plane - lows[axis].front();
      const double after = highs[axis].back() - plane;
      const auto in_plane = std::ranges::upper_bound(flats[axis], plane) -
                            std::ranges::lower_bound(flats[axis], plane);
      double least = INFINITY;
      for (const std::ptrdiff_t flat_left : {std::ptrdiff_t{0}, in_plane}) {
        const auto left = static_cast<double>(std::ranges::lower_bound(lows[axis], plane) -
                                              lows[axis].begin() + flat_left);
        const auto right =
            static_cast<double>(highs[axis].end() - std::ranges::upper_bound(highs[axis], plane) +
                                in_plane - flat_left);
        if (area(size[axis]) == 0 || size[axis] == 0 || (before == 0 && left == 0) ||
            (after == 0 && right == 0))
          continue;
        least = std::min(least, traversal + (left == 0 || right == 0 ? 1 - bonus : 1) *
                                                (area(before) * left + area(after) * right) /
                                                area(size[axis]));
      }
      return least;
    };
    const auto count = static_cast<double>(triangles_.size());
    double best = count;
    for (int axis = 0; axis < 3 && count > settings_.number("leaf") && settings_.whole("depth") > 0;
         ++axis) {
      for (std::size_t at = 0; at < triangles_.size(); ++at) {
        run_.pace(8 * at, 8 * triangles_.size());
        best = std::min({best, cost(axis, lows[axis][at]), cost(axis, highs[axis][at])});
      }
    }
    const double chosen = nodes_[0].left < 0 ? count : cost(nodes_[0].axis, nodes_[0].split);
    if (std::abs(chosen - best) <= 1e-5 * count) return std::nullopt;
    return fmt::format("The root costs {:.6g}, and could cost {:.6g}.", chosen, best);
  }

  /// Where the ray meets the triangle's plane, if that is `margin` or more inside each edge.
  double distance_to(int triangle, Corner origin, Corner direction, double margin) const {
    const Outline3 shape = shape_of(triangle);
    const Corner normal = cross(minus(shape[1], shape[0]), minus(shape[2], shape[0]));
    const double along = dot(minus(shape[0], origin), normal) / dot(direction, normal);
    const Corner spot = {origin[0] + along * direction[0], origin[1] + along * direction[1],
                         origin[2] + along * direction[2]};
    for (int edge = 0; edge < 3; ++edge) {
      if (!(dot(cross(minus(shape[(edge + 1) % 3], shape[edge]), minus(spot, shape[edge])),
                normal) >= margin * dot(normal, normal)))
        return INFINITY;
    }
    return along > margin * slack_ ? along : INFINITY;
  }

  /// A ray that grazes an edge may either hit or miss.
  Mismatch check_ray() const {
    constexpr double grazing = 1e-7;
    const std::vector<double> ray = settings_.numbers("ray");
    const Corner origin = {ray[0], ray[1], ray[2]};
    const Corner direction = {ray[3], ray[4], ray[5]};
    double nearest = INFINITY;
    for (int triangle = 0; triangle < std::ssize(triangles_); ++triangle)
      nearest = std::min(nearest, distance_to(triangle, origin, direction, grazing));
    const int hit = run_.result<int>("hit").at(0);
    const double reached = hit >= 0 && hit < std::ssize(triangles_)
                               ? distance_to(hit, origin, direction, -grazing)
                               : INFINITY;
    if (hit == -1 ? std::isinf(nearest) : std::isfinite(reached) && reached <= nearest * (1 + 1e-5))
      return std::nullopt;
    return fmt::format("hit is {}, and the ray’s first hit is at the distance {:.6g}.", hit,
                       nearest);
  }

  const RunBuffers& run_;
  const Settings& settings_;
  std::vector<std::array<float, 9>> triangles_;
  std::vector<int> order_;
  std::vector<Node> nodes_;
  double slack_ = 0;
};

}  // namespace

Mismatch check_sah(const RunBuffers& run) { return SahCheck(run).check_result(); }

}  // namespace warpwalk
