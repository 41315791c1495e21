// Checks a kd-tree by walking it, against the rules of its construction.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "gpu/labs/references.hpp"
#include "gpu/model/geometry.hpp"

namespace warpwalk {
namespace {

class TreeCheck {
 public:
  explicit TreeCheck(const RunBuffers& run)
      : run_(run),
        dimensions_(run.info("points").type.field_count()),
        median_(run.settings().text("variant") != "midpoint"),
        widest_(run.settings().text("axis") == "widest"),
        leaf_(run.settings().whole("leaf")),
        max_depth_(run.settings().whole("depth")),
        points_(run.input<float>("points")),
        order_(run.result<int>("order")),
        nodes_(run.result<Node>("nodes")),
        placed_(points_.size() / dimensions_) {}

  Mismatch check_result() {
    if (order_.size() != placed_.size() || nodes_.empty())
      return "The tree does not hold every point.";
    visit(0, 0, static_cast<int>(order_.size()), 0);
    if (visited_ != nodes_.size()) report_error(0, "does not lead to every node");
    return mismatch_ || run_.settings().text("query").empty() ? mismatch_ : check_nearest();
  }

 private:
  struct Box {
    std::array<float, 3> low{INFINITY, INFINITY, INFINITY};
    std::array<float, 3> high{-INFINITY, -INFINITY, -INFINITY};

    void take(int axis, float from, float to) {
      low[axis] = std::min(low[axis], from);
      high[axis] = std::max(high[axis], to);
    }
    float extent(int axis) const { return high[axis] - low[axis]; }
  };

  /// Against the distances of all the points, with no tree.
  Mismatch check_nearest() const {
    const std::vector<double> query = run_.settings().numbers("query");
    std::vector<double> distances(placed_.size());
    for (std::size_t at = 0; at < points_.size(); ++at) {
      run_.pace(at, points_.size());
      distances[at / dimensions_] +=
          std::pow(double{points_[at]} - static_cast<float>(query[at % dimensions_]), 2);
    }
    const std::vector<int> nearest = run_.result<int>("nearest");
    std::vector<double> least(std::min<std::size_t>(run_.settings().whole("k"), distances.size()));
    std::ranges::partial_sort_copy(distances, least);
    if (nearest.size() != least.size())
      return fmt::format("The search found {} points, and should find {}.", nearest.size(),
                         least.size());
    for (std::size_t rank = 0; rank < least.size(); ++rank) {
      const auto point = static_cast<std::size_t>(nearest[rank]);
      // Taking each point out catches one that is listed twice.
      if (point >= distances.size() ||
          std::abs(std::exchange(distances[point], INFINITY) - least[rank]) > 1e-6 * least[rank]) {
        return fmt::format("nearest[{}] is {}, which is not at the distance {:.6g}.", rank,
                           nearest[rank], std::sqrt(least[rank]));
      }
    }
    return std::nullopt;
  }

  void report_error(int id, const char* fault) {
    if (!mismatch_) mismatch_ = fmt::format("Node {} {}.", id, fault);
  }

  float widest_extent(const Box& box) const {
    return std::max({box.extent(0), box.extent(1), box.extent(dimensions_ - 1)});
  }

  /// Returns the bounds of the node's points.
  Box visit(int id, int begin, int end, int depth) {
    if (mismatch_) return {};
    const Node& node = nodes_[id];
    ++visited_;
    if (node.begin != begin || node.end != end || begin >= end) {
      report_error(id, "does not hold the range that its parent gave it");
      return {};
    }
    if (node.left < 0) return visit_leaf(id, depth);
    const auto exists = [&](int child) { return child > id && child < std::ssize(nodes_); };
    if (!exists(node.left) || !exists(node.right) || node.axis < 0 || node.axis >= dimensions_ ||
        nodes_[node.left].end > end) {
      report_error(id, "has a child or an axis that does not exist");
      return {};
    }
    const int middle = nodes_[node.left].end;
    Box box = visit(node.left, begin, middle, depth + 1);
    const Box right = visit(node.right, middle, end, depth + 1);
    if (!(box.high[node.axis] <= node.split && node.split <= right.low[node.axis])) {
      report_error(id, "has a point on the wrong side of its split");
    }
    for (int axis = 0; axis < dimensions_; ++axis)
      box.take(axis, right.low[axis], right.high[axis]);
    if (node.count() <= leaf_ || depth >= max_depth_) report_error(id, "should have been a leaf");
    if (median_ && middle != begin + (node.count() + 1) / 2) report_error(id, "is not halved");
    check_plane(id, box, depth);
    return box;
  }

  void check_plane(int id, const Box& box, int depth) {
    const Node& node = nodes_[id];
    const int turn = depth % dimensions_;
    if (widest_ ? box.extent(node.axis) < widest_extent(box)
                : node.axis != turn && box.extent(turn) > 0) {
      report_error(id, "is split along the wrong axis");
    }
    const auto middle = static_cast<float>((double{box.low[node.axis]} + box.high[node.axis]) / 2);
    if (!median_ && (node.split < std::nextafter(middle, -INFINITY) ||
                     node.split > std::nextafter(middle, INFINITY))) {
      report_error(id, "is not split in the middle of its box");
    }
  }

  Box visit_leaf(int id, int depth) {
    const Node& node = nodes_[id];
    Box box;
    for (int place = node.begin; place < node.end; ++place) {
      run_.pace(place, order_.size());
      const auto point = static_cast<std::size_t>(order_[place]);
      if (point >= placed_.size() || placed_[point]) {
        report_error(id, "holds a point that does not exist, or that is elsewhere too");
        return box;
      }
      placed_[point] = true;
      for (int axis = 0; axis < dimensions_; ++axis) {
        box.take(axis, points_[point * dimensions_ + axis], points_[point * dimensions_ + axis]);
      }
    }
    const bool identical = !median_ && widest_extent(box) == 0;
    if (node.right >= 0 || (node.count() > leaf_ && depth < max_depth_ && !identical)) {
      report_error(id, "is a leaf, and should have been split");
    }
    return box;
  }

  const RunBuffers& run_;
  int dimensions_;
  bool median_;
  bool widest_;
  int leaf_;
  int max_depth_;
  std::vector<float> points_;
  std::vector<int> order_;
  std::vector<Node> nodes_;
  std::vector<bool> placed_;
  std::size_t visited_ = 0;
  Mismatch mismatch_;
};

}  // namespace

Mismatch check_kdtree(const RunBuffers& run) { return TreeCheck(run).check_result(); }

}  // namespace warpwalk
