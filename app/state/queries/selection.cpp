// Links a cell to its geometry and its node, and traces it through time.
#include "app/state/queries/selection.hpp"

#include <algorithm>
#include <set>

namespace warpwalk {
namespace {

constexpr int most_writes = 2000;

/// A parent comes before its children, so each search is over fewer nodes than the last.
std::set<int> ancestors_of(Scene& scene, int buffer, int id) {
  constexpr int left_field = 2;
  std::set<int> ancestors;
  for (std::optional<int> node = id; node && *node > 0;) {
    const int child = *node;
    for (const int field : {left_field, left_field + 1}) {
      Column column = column_of(scene.view(buffer), field);
      column.length = child;
      if ((node = find_value(scene.device(), column, child, 0))) break;
    }
    if (node) ancestors.insert(*node);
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

std::vector<TreeNode> path_to_node(Scene& scene, CellId node) {
  const std::set<int> ancestors = ancestors_of(scene, node.buffer, node.index);
  return path_to(walk_tree(scene, [&](const TreeNode& at) { return ancestors.contains(at.id); }),
                 [&](const TreeNode& at) { return at.id == node.index; });
}

std::vector<TreeNode> path_to_place(Scene& scene, int place) {
  const auto holds = [place](const TreeNode& at) {
    return at.node.begin <= place && place < at.node.end;
  };
  return path_to(walk_tree(scene, holds), holds);
}

/// A triangle may be in many leaves, and the one at its middle stands for them.
std::vector<TreeNode> path_to_spot(Scene& scene, glm::vec3 spot) {
  const auto holds = [spot](const TreeNode& at) {
    const glm::vec3 slack = 1e-6F * glm::abs(spot);
    return at.node.count() > 0 && glm::all(glm::lessThanEqual(at.cell.low, spot + slack)) &&
           glm::all(glm::lessThanEqual(spot - slack, at.cell.high));
  };
  return path_to(walk_tree(scene, holds), holds);
}

void add_item(Scene& scene, int items, int item, LinkQuery::Answer& made) {
  const Script& script = scene.script();
  made.item = item;
  made.cells.push_back({items, item});
  for (const int buffer : script.buffers_at(scene.step)) {
    if (script.buffers[buffer].role != Role::per_item || item >= scene.length(buffer)) continue;
    made.cells.push_back({buffer, item});
    made.numbers.emplace_back(buffer, scene.cells(buffer, item, 1).values.front());
  }
  made.corners = corners_of(script.buffers[items].type, scene.cells(items, item, 1).values.front());
  if (made.corners.size() > 1) {
    made.path = path_to_spot(scene, (made.corners[0] + made.corners[1] + made.corners[2]) / 3.0F);
    return;
  }
  const int order = script.find(Role::order);
  if (!made.place && scene.length(order) > 0)
    made.place = find_value(scene.device(), column_of(scene.view(order), 0), item, 0);
  if (!made.place) return;
  made.cells.push_back({order, *made.place});
  made.path = path_to_place(scene, *made.place);
}

}  // namespace

LinkQuery::Answer LinkQuery::answer(Scene& scene) const {
  const Script& script = scene.script();
  const std::optional<CellId> selected = find_cell(script, scene.step, cell);
  if (!selected) return {};
  Answer made{{*selected}};
  const int items = geometry_buffer(script);
  const BufferInfo& info = script.buffers[selected->buffer];
  if (items < 0) return made;
  if (info.role == Role::nodes) made.path = path_to_node(scene, *selected);

  double item = selected->buffer == items || info.role == Role::per_item ? selected->index : -1;
  if (info.role == Role::order || info.role == Role::picks) {
    item = scene.cells(selected->buffer, selected->index, 1)
               .values.front()
               .number(info.type.fields[0]);
  }
  if (selected->buffer == script.find(Role::order)) made.place = selected->index;
  if (item >= 0 && item < scene.length(items)) add_item(scene, items, static_cast<int>(item), made);
  if (!made.path.empty()) made.cells.push_back({script.find(Role::nodes), made.path.back().id});
  return made;
}

Provenance PastQuery::answer(Scene& scene) const {
  const std::optional<CellId> selected = find_cell(scene.script(), scene.step, cell);
  return selected ? trace_back(scene.tracer(), scene.step, *selected, most_writes, to_input)
                  : Provenance();
}

Chain FutureQuery::answer(Scene& scene) const {
  const std::optional<CellId> selected = find_cell(scene.script(), scene.step, cell);
  return selected ? trace_forward(scene.tracer(), scene.step, *selected, most_writes) : Chain();
}

}  // namespace warpwalk
