// Chooses the focused node.
#include "app/worker/queries/focus.hpp"

#include <algorithm>

#include "app/worker/queries/selection.hpp"

namespace warpwalk {
namespace {

int default_node(QueryContext& context, int nodes, const TreeLevel& level) {
  if (const int marks = context.timeline().find(Role::marks); context.length(marks) > 0) {
    for (const int mark : {Mark::present, Mark::pruning}) {
      if (const auto id = find_value(context.device(), column_of(context.view(marks), 0), mark, 0))
        return *id;
    }
    return 0;
  }
  // The last level has only leaves, and the root says more about the finished tree.
  if (level.cut_step < 0 && context.step == context.timeline().steps()) return 0;
  constexpr int most_compared = 1024;
  const std::vector<Value> all =
      context.cells(nodes, level.first, std::min(level.end - level.first, most_compared)).values;
  const auto fullest = std::ranges::max_element(
      all, {}, [](const Value& value) { return count_of(value.as<Node>()); });
  return all.empty() ? 0 : level.first + static_cast<int>(fullest - all.begin());
}

}  // namespace

FocusQuery::Answer FocusQuery::answer(QueryContext& context) const {
  const int nodes = context.timeline().find(Role::nodes);
  const std::vector<TreeLevel> levels = levels_of(context.run_info());
  if (context.length(nodes) == 0 || levels.empty()) return std::nullopt;
  const std::string& name = context.timeline().buffers[nodes].name;
  const TreeLevel& present = level_at(levels, context.step);
  std::vector<TreeNode> path;
  if (selection) path = LinkQuery{*selection}.answer(context).path;
  if (selection && selection->buffer != name)
    std::erase_if(path, [&](const TreeNode& node) { return node.id >= present.end; });
  if (path.empty())
    path = LinkQuery{{name, default_node(context, nodes, present)}}.answer(context).path;
  if (path.empty()) return std::nullopt;
  return FocusedNode{path.back(),
                     *std::ranges::upper_bound(levels, path.back().id, {}, &TreeLevel::end)};
}

}  // namespace warpwalk
