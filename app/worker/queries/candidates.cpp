// Goes back to the step at which a node's planes were priced, and samples them.
#include "app/worker/queries/candidates.hpp"

#include <algorithm>
#include <cmath>

#include "app/worker/queries/selection.hpp"

namespace warpwalk {
namespace {

constexpr int most_planes = 3000;

/// The steps so far that have priced planes.
std::vector<int> pricing_steps(const QueryContext& context, int buffer) {
  std::vector<int> steps;
  for (const Stage& stage : context.timeline().stages) {
    if (stage.last_step() <= context.step && stage.may_write(buffer) &&
        stage.use_of(buffer)->length > 0)
      steps.push_back(stage.last_step());
  }
  return steps;
}

}  // namespace

CandidatesQuery::Answer CandidatesQuery::answer(QueryContext& context) const {
  const Timeline& timeline = context.timeline();
  const int buffer = timeline.find(Role::candidates);
  const int nodes = timeline.find(Role::nodes);
  const std::vector<int> steps = pricing_steps(context, buffer);
  if (steps.empty() || nodes < 0) return {};
  std::vector<TreeNode> path =
      selection ? LinkQuery{*selection}.answer(context).path : std::vector<TreeNode>();
  if (path.empty()) {
    const int first =
        context.source().read(steps.back(), buffer, 0, 1).front().as<Candidate>().node;
    path = LinkQuery{{timeline.buffers[nodes].name, first}}.answer(context).path;
  }
  if (path.empty()) return {};
  Answer made{path.back()};
  const auto step = std::ranges::find_if(
      steps, [&](int at) { return timeline.length(at, nodes) > made.node->id; });
  if (step == steps.end()) return made;

  const BufferView view = context.source().view(*step, buffer);
  const int node_field = view.info->type.field_count() - 1;
  const std::optional<int> first =
      find_value(context.device(), column_of(view, node_field), made.node->id, 0);
  if (!first) return made;
  const int count = std::min(6 * made.node->node.count(), view.length - *first);
  std::vector<int> indices;
  for (int at = 0; at < count; at += count / (4 * most_planes) + 1) indices.push_back(*first + at);
  for (const Value& value : gather(context.device(), view, indices)) {
    const auto plane = value.as<Candidate>();
    if (std::isfinite(plane.cost) && plane.axis >= 0 && plane.axis < 3)
      made.planes.push_back(plane);
  }
  return made;
}

}  // namespace warpwalk
