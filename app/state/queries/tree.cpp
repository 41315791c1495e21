// Walks a tree's levels, fetching each with one gather.
#include "app/state/queries/tree.hpp"

#include <algorithm>

namespace warpwalk {
namespace {

constexpr std::size_t most_nodes = 4096;
constexpr int most_samples = 1400;

TreeNode child_of(const std::vector<TreeNode>& tree, int parent, bool right) {
  const TreeNode& above = tree[parent];
  const int axis = above.node.axis;
  TreeNode child{right ? above.node.right : above.node.left,
                 {},
                 parent,
                 above.lineage.child(right),
                 above.cell,
                 above.offset,
                 above.gap,
                 above.from,
                 above.to};
  (right ? child.cell.low : child.cell.high)[axis] = above.node.split;
  (right ? child.from : child.to) = (above.from + above.to) / 2;
  if (above.lineage.depth < deepest_spread)
    child.offset[axis] += right ? above.gap[axis] : -above.gap[axis];
  // The gaps below a plane add up to less than its own, so no two cells ever overlap.
  child.gap[axis] /= 2;
  return child;
}

/// Where the places of the nodes that are about to split lie along their axes.
void add_samples(Scene& scene, Zoom zoom, TreeQuery::Answer& made) {
  const int points = scene.script().find(Role::points);
  const int length = scene.length(made.order);
  if (scene.length(points) == 0 || length == 0) return;
  const int first = static_cast<int>(zoom.begin * length);
  const int count = std::min(static_cast<int>(std::ceil(zoom.end() * length)), length) - first;
  std::vector<int> places;
  for (int node = 0; node < std::ssize(made.nodes); ++node) {
    const TreeNode& owner = made.nodes[node];
    if (!owner.fresh || owner.expanded) continue;
    for (int place = std::max(owner.node.begin, first);
         place < std::min(owner.node.end, first + count); place += count / most_samples + 1) {
      places.push_back(place);
      made.samples.push_back({(place + 0.5) / length, 0, node});
    }
  }
  const std::vector<Value> indices = gather(scene.device(), scene.view(made.order), places);
  std::ranges::transform(indices, places.begin(), [&](const Value& index) {
    return std::clamp(index.as<int>(), 0, scene.length(points) - 1);
  });
  const std::vector<Value> positions = gather(scene.device(), scene.view(points), places);
  for (std::size_t at = 0; at < positions.size(); ++at) {
    const TreeNode& owner = made.nodes[made.samples[at].node];
    const int axis = owner.node.axis;
    const double extent = double{owner.cell.high[axis]} - owner.cell.low[axis];
    const double along = positions[at].number(scene.script().buffers[points].type.fields[axis]) -
                         owner.cell.low[axis];
    made.samples[at].height = extent > 0 ? static_cast<float>(along / extent) : 0.5F;
  }
}

}  // namespace

Box geometry_bounds(Scene& scene) {
  const int buffer = geometry_buffer(scene.script());
  Box bounds;
  for (int field = 0; field < scene.script().buffers[buffer].type.field_count; ++field) {
    const Interval range = scene.summary(buffer, field).tame.value_or(Interval());
    const int axis = field % 3;
    bounds.low[axis] =
        std::min(static_cast<float>(range.low), field < 3 ? INFINITY : bounds.low[axis]);
    bounds.high[axis] =
        std::max(static_cast<float>(range.high), field < 3 ? -INFINITY : bounds.high[axis]);
  }
  return bounds;
}

std::vector<glm::vec3> corners_of(const ElementType& type, const Value& item) {
  std::vector<glm::vec3> corners((type.field_count + 2) / 3, glm::vec3(0));
  for (int field = 0; field < type.field_count; ++field)
    corners[field / 3][field % 3] = static_cast<float>(item.number(type.fields[field]));
  return corners;
}

std::vector<TreeNode> walk_tree(Scene& scene, const std::function<bool(const TreeNode&)>& expand) {
  const int buffer = scene.script().find(Role::nodes);
  const int count = scene.length(buffer);
  if (count == 0 || geometry_buffer(scene.script()) < 0) return {};
  const int count_before = scene.script().length(std::max(scene.step - 1, 0), buffer);
  const int points = scene.length(scene.script().find(Role::points));
  const int marks = scene.script().find(Role::marks);
  const Box bounds = geometry_bounds(scene);
  const glm::vec3 extent = bounds.high - bounds.low;
  std::vector<TreeNode> tree = {
      {.cell = bounds, .gap = glm::vec3(0.14F * std::max({extent.x, extent.y, extent.z}))}};
  for (std::size_t level = 0, end = 1; level < end; level = std::exchange(end, tree.size())) {
    std::vector<int> ids;
    for (std::size_t at = level; at < end; ++at) ids.push_back(tree[at].id);
    const std::vector<Value> fetched = gather(scene.device(), scene.view(buffer), ids);
    const std::vector<Value> marked = scene.length(marks) == count
                                          ? gather(scene.device(), scene.view(marks), ids)
                                          : std::vector<Value>();
    for (std::size_t at = level; at < end; ++at) {
      const Node node = tree[at].node = fetched[at - level].as<Node>();
      if (!marked.empty())
        tree[at].mark = std::clamp<int>(marked[at - level].as<int>(), Mark::unseen, Mark::pruning);
      if (points > 0)
        std::tie(tree[at].from, tree[at].to) =
            std::pair(1.0 * node.begin / points, 1.0 * node.end / points);
      if (node.axis < 0 || node.axis > 2) continue;
      tree[at].fresh = node.left < 0 || node.left >= count_before;
      if (std::min(node.left, node.right) <= tree[at].id ||
          std::max(node.left, node.right) >= count || tree.size() >= most_nodes ||
          !expand(tree[at])) {
        continue;
      }
      tree[at].expanded = true;
      for (const bool right : {false, true})
        tree.push_back(child_of(tree, static_cast<int>(at), right));
    }
  }
  return tree;
}

TreeQuery::Answer TreeQuery::answer(Scene& scene) const {
  Answer made;
  made.nodes = walk_tree(scene, [this](const TreeNode& node) {
    return node.to > zoom.begin && node.from < zoom.end() &&
           node.to - node.from >= least_share * zoom.width;
  });
  const int written = main_buffer(scene.script(), scene.step);
  made.order = scene.script().buffers[written].role == Role::order
                   ? written
                   : scene.script().find(Role::order);
  add_samples(scene, zoom, made);
  return made;
}

}  // namespace warpwalk
