// Walks a tree's levels, fetching each with at most one gather.
#include "app/worker/queries/tree.hpp"

#include <algorithm>

#include "app/worker/levels.hpp"
#include "app/worker/query_cache.hpp"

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
                 above.tree_path.child(right),
                 above.cell,
                 above.offset,
                 above.gap,
                 above.from,
                 above.to};
  (right ? child.cell.low : child.cell.high)[axis] = above.node.split;
  (right ? child.from : child.to) = (above.from + above.to) / 2;
  if (above.tree_path.depth < deepest_spread)
    child.offset[axis] += right ? above.gap[axis] : -above.gap[axis];
  // The gaps below a plane add up to less than its own, so no two cells ever overlap.
  child.gap[axis] /= 2;
  return child;
}

/// Where the places of the nodes that are about to split lie along their axes.
void add_samples(QueryContext& context, Zoom zoom, TreeQuery::Answer& made) {
  const int points = context.timeline().find(Role::points);
  const int length = context.length(made.order);
  if (context.length(points) == 0 || length == 0) return;
  const int first = static_cast<int>(zoom.begin * length);
  const int count = std::min(static_cast<int>(std::ceil(zoom.end() * length)), length) - first;
  std::vector<int> places;
  for (int node = 0; node < std::ssize(made.nodes); ++node) {
    const TreeNode& owner = made.nodes[node];
    if (!owner.fresh || owner.expanded ||
        owner.node.axis >= context.timeline().buffers[points].type.field_count())
      continue;
    for (int place = std::max(owner.node.begin, first);
         place < std::min(owner.node.end, first + count); place += count / most_samples + 1) {
      places.push_back(place);
      made.samples.push_back({(place + 0.5) / length, 0, node});
    }
  }
  const std::vector<Value> indices = gather(context.device(), context.view(made.order), places);
  std::ranges::transform(indices, places.begin(), [&](const Value& index) {
    return std::clamp(index.as<int>(), 0, context.length(points) - 1);
  });
  const std::vector<Value> positions = gather(context.device(), context.view(points), places);
  for (std::size_t at = 0; at < positions.size(); ++at) {
    const TreeNode& owner = made.nodes[made.samples[at].node];
    const int axis = owner.node.axis;
    const double extent = double{owner.cell.high[axis]} - owner.cell.low[axis];
    const double along =
        positions[at].number(context.timeline().buffers[points].type.fields[axis]) -
        owner.cell.low[axis];
    made.samples[at].height = extent > 0 ? static_cast<float>(along / extent) : 0.5F;
  }
}

}  // namespace

Box geometry_bounds(QueryContext& context) {
  const int buffer = geometry_buffer(context.timeline());
  Box bounds;
  for (int field = 0; field < context.timeline().buffers[buffer].type.field_count(); ++field) {
    const Interval range = context.summary(buffer, field).drawable.value_or(Interval());
    const int axis = field % 3;
    bounds.low[axis] =
        std::min(static_cast<float>(range.low), field < 3 ? INFINITY : bounds.low[axis]);
    bounds.high[axis] =
        std::max(static_cast<float>(range.high), field < 3 ? -INFINITY : bounds.high[axis]);
  }
  return bounds;
}

std::vector<glm::vec3> corners_of(const CellType& type, const Value& item) {
  std::vector<glm::vec3> corners((type.field_count() + 2) / 3, glm::vec3(0));
  for (int field = 0; field < type.field_count(); ++field)
    corners[field / 3][field % 3] = static_cast<float>(item.number(type.fields[field]));
  return corners;
}

std::vector<TreeNode> walk_tree(QueryContext& context,
                                const std::function<bool(const TreeNode&)>& expand) {
  const int buffer = context.timeline().find(Role::nodes);
  const int count = context.length(buffer);
  if (count == 0 || geometry_buffer(context.timeline()) < 0) return {};
  const int count_before = context.timeline().length(std::max(context.step - 1, 0), buffer);
  const int points = context.length(context.timeline().find(Role::points));
  const int marks = context.timeline().find(Role::marks);
  const Box bounds = geometry_bounds(context);
  const glm::vec3 extent = bounds.high - bounds.low;
  std::vector<TreeNode> tree = {
      {.cell = bounds, .gap = glm::vec3(0.14F * std::max({extent.x, extent.y, extent.z}))}};
  for (std::size_t level = 0, end = 1; level < end; level = std::exchange(end, tree.size())) {
    std::vector<int> ids;
    for (std::size_t at = level; at < end; ++at) ids.push_back(tree[at].id);
    const std::vector<Node> fetched = nodes_at(context, buffer, ids);
    const std::vector<Value> marked = context.length(marks) == count
                                          ? gather(context.device(), context.view(marks), ids)
                                          : std::vector<Value>();
    for (std::size_t at = level; at < end; ++at) {
      const Node node = tree[at].node = fetched[at - level];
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

TreeQuery::Answer TreeQuery::answer(QueryContext& context) const {
  Answer made;
  made.nodes = walk_tree(context, [this](const TreeNode& node) {
    return node.to > zoom.begin && node.from < zoom.end() &&
           node.to - node.from >= least_share * zoom.width;
  });
  const int written = main_buffer(context.timeline(), context.step);
  made.order = context.timeline().buffers[written].role == Role::order
                   ? written
                   : context.timeline().find(Role::order);
  add_samples(context, zoom, made);
  const int points = context.length(context.timeline().find(Role::points));
  if (points > 0 && points <= most_labelled_items && context.length(made.order) == points) {
    for (const Value& point : context.cells(made.order, 0, points).values)
      made.points.push_back(point.as<int>());
  }
  const std::vector<TreeLevel> levels = levels_of(context.run_info());
  for (const Role role : {Role::per_node, Role::bids}) {
    const int buffer = written_buffer(context.timeline(), context.step, role);
    if (buffer < 0 || levels.empty()) continue;
    made.row = read_row(context, context.step, buffer, even_sample(0, context.length(buffer), 128));
    made.row_first = level_at(levels, context.step).first;
  }
  return made;
}

}  // namespace warpwalk
