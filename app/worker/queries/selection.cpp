// Links a cell to its geometry and its node, and traces it through time.
#include "app/worker/queries/selection.hpp"

#include <algorithm>
#include <set>

#include "app/worker/queries/warp.hpp"
#include "app/worker/query_cache.hpp"

namespace warpwalk {
namespace {

constexpr int most_writes = 2000;

/// A parent comes before its children, so each search is over fewer nodes than the last.
std::optional<int> parent_of(QueryContext& context, int buffer, int child) {
  constexpr int left_field = 2;
  for (const auto& [id, node] : context.cache().nodes) {
    if (id < child && (node.left == child || node.right == child)) return id;
  }
  for (const int field : {left_field, left_field + 1}) {
    Column column = column_of(context.view(buffer), field);
    column.length = child;
    if (const auto parent = find_value(context.device(), column, child, 0)) return parent;
  }
  return std::nullopt;
}

std::set<int> ancestors_of(QueryContext& context, int buffer, int id) {
  // These are the path and its siblings if the levels above are full, and no search is then needed.
  std::vector<int> likely;
  for (int node = id; node > 0; node = (node - 1) / 2) {
    const int left = (node - 1) | 1;
    likely.insert(likely.end(), {left, std::min(left + 1, context.length(buffer) - 1)});
  }
  nodes_at(context, buffer, likely);
  auto& parents = context.cache().parents;
  std::set<int> ancestors;
  for (std::optional<int> node = id; node && *node > 0;) {
    const int child = *node;
    if (!parents.contains(child)) parents.emplace(child, parent_of(context, buffer, child));
    if ((node = parents[child])) ancestors.insert(*node);
  }
  return ancestors;
}

std::vector<TreeNode> path_to(const std::vector<TreeNode>& tree,
                              const std::function<bool(const TreeNode&)>& is_goal) {
  const auto goal = std::find_if(tree.rbegin(), tree.rend(), is_goal);
  std::vector<TreeNode> path;
  for (auto at = static_cast<int>(tree.rend() - goal) - 1; at >= 0; at = tree[at].parent)
    path.insert(path.begin(), tree[at]);
  return path;
}

std::vector<TreeNode> path_to_node(QueryContext& context, CellId node) {
  const std::set<int> ancestors = ancestors_of(context, node.buffer, node.index);
  return path_to(walk_tree(context, [&](const TreeNode& at) { return ancestors.contains(at.id); }),
                 [&](const TreeNode& at) { return at.id == node.index; });
}

std::vector<TreeNode> path_to_place(QueryContext& context, int place) {
  const auto holds = [place](const TreeNode& at) {
    return at.node.begin <= place && place < at.node.end;
  };
  return path_to(walk_tree(context, holds), holds);
}

/// A triangle may be in many leaves. Use the leaf that holds its centre.
std::vector<TreeNode> path_to_spot(QueryContext& context, glm::vec3 spot) {
  const auto holds = [spot](const TreeNode& at) {
    const glm::vec3 slack = 1e-6F * glm::abs(spot);
    return at.node.count() > 0 && glm::all(glm::lessThanEqual(at.cell.low, spot + slack)) &&
           glm::all(glm::lessThanEqual(spot - slack, at.cell.high));
  };
  return path_to(walk_tree(context, holds), holds);
}

void add_item(QueryContext& context, int items, int item, LinkQuery::Answer& made) {
  const Timeline& timeline = context.timeline();
  made.item = item;
  made.cells.push_back({items, item});
  for (const int buffer : timeline.buffers_at(context.step)) {
    if (timeline.buffers[buffer].role != Role::per_item || item >= context.length(buffer)) continue;
    made.cells.push_back({buffer, item});
    made.numbers.emplace_back(buffer, context.cells(buffer, item, 1).values.front());
  }
  made.corners =
      corners_of(timeline.buffers[items].type, context.cells(items, item, 1).values.front());
  if (made.corners.size() > 1) {
    made.path = path_to_spot(context, (made.corners[0] + made.corners[1] + made.corners[2]) / 3.0F);
    return;
  }
  const int order = timeline.find(Role::order);
  if (!made.place && context.length(order) > 0)
    made.place = find_value(context.device(), column_of(context.view(order), 0), item, 0);
  if (!made.place) return;
  made.cells.push_back({order, *made.place});
  made.path = path_to_place(context, *made.place);
}

}  // namespace

LinkQuery::Answer LinkQuery::answer(QueryContext& context) const {
  const Timeline& timeline = context.timeline();
  const std::optional<CellId> selected = find_cell(timeline, context.step, cell);
  if (!selected) return {};
  Answer made{timeline.aliases(context.step, *selected)};
  made.cells.insert(made.cells.begin(), *selected);
  const int items = geometry_buffer(timeline);
  const BufferInfo& info = timeline.buffers[selected->buffer];
  if (items < 0) return made;
  if (info.role == Role::nodes) made.path = path_to_node(context, *selected);

  double item = selected->buffer == items || info.role == Role::per_item ? selected->index : -1;
  if (info.role == Role::order || info.role == Role::picks || info.role == Role::references) {
    item = context.cells(selected->buffer, selected->index, 1)
               .values.front()
               .number(info.type.fields[0]);
  }
  if (selected->buffer == timeline.find(Role::order)) made.place = selected->index;
  if (item >= 0 && item < context.length(items))
    add_item(context, items, static_cast<int>(item), made);
  if (!made.path.empty()) made.cells.push_back({timeline.find(Role::nodes), made.path.back().id});
  return made;
}

Provenance PastQuery::answer(QueryContext& context) const {
  const std::optional<CellId> selected = find_cell(context.timeline(), context.step, cell);
  if (!selected) return {};
  const bool is_older = context.line && !written_by_line(context).contains(*selected);
  if (is_older && !find_cell(context.timeline(), context.step - 1, cell)) return {};
  return trace_back(context.tracer(), context.step - (is_older ? 1 : 0), *selected, most_writes,
                    to_input);
}

Chain FutureQuery::answer(QueryContext& context) const {
  const std::optional<CellId> selected = find_cell(context.timeline(), context.step, cell);
  return selected ? trace_forward(context.tracer(), context.step, *selected, most_writes) : Chain();
}

}  // namespace warpwalk
