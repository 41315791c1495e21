// The top of a tree, copied to the host, for the tree view and for the boxes in space.
#pragma once

#include <functional>
#include <vector>

#include "app/worker/queries/rows.hpp"
#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"
#include "gpu/model/geometry.hpp"
#include "gpu/raster/colour.hpp"

namespace warpwalk {

struct TreeNode {
  int id = 0;
  Node node{};
  int parent = -1;  ///< A place in the same list.
  TreePath tree_path;
  Box cell;
  glm::vec3 offset{0};  ///< Where its cell goes when the cells are pulled fully apart.
  glm::vec3 gap{0};     ///< How far its children are pulled from it, along each axis.
  double from = 0;      ///< Its share of the tree view's width.
  double to = 1;
  int mark = Mark::unseen;
  bool expanded = false;  ///< Its children are in the list.
  bool fresh = false;  ///< This step created its children, or it has an axis and no children yet.

  bool has_axis() const { return node.axis >= 0 && node.axis < 3; }
  bool has_plane() const { return has_axis() && node.split == node.split; }
};

/// Like `Node::count`, but it cannot overflow, whatever a broken kernel has written.
inline std::int64_t count_of(const Node& node) { return std::int64_t{node.end} - node.begin; }

/// Up to this many points or triangles are drawn one by one, with labels.
constexpr int most_labelled_items = 64;

/// Cells below this depth are not pulled apart.
constexpr int deepest_spread = 8;

/// The bounds of the run's points or triangles.
Box geometry_bounds(QueryContext& context);

/// The corners of one of those.
std::vector<glm::vec3> corners_of(const CellType& type, const Value& item);

/// The root, and the children of every node that `expand` accepts, a level after another.
std::vector<TreeNode> walk_tree(QueryContext& context,
                                const std::function<bool(const TreeNode&)>& expand);

struct TreeQuery {
  /// A place in `order`, with how far along its node's axis its point lies, from 0 to 1.
  struct Sample {
    double along;
    float height;
    int node;  ///< A place in `nodes`.
  };
  struct Answer {
    std::vector<TreeNode> nodes;
    int order = -1;  ///< The buffer that the samples are from.
    std::vector<Sample> samples;
    std::vector<int> points;      ///< All of `order`, if its points have labels.
    std::optional<ValueRow> row;  ///< What the step wrote for the nodes of its level,
    int row_first = 0;            ///< of which this is the first.
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  Zoom zoom;
  double least_share = 0;  ///< Of the zoom: a narrower node's children are left out.

  bool operator==(const TreeQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
