// Goes back to the level in which a node's planes were priced, and samples them.
#include "app/worker/queries/candidates.hpp"

#include <algorithm>
#include <cmath>

namespace warpwalk {
namespace {

constexpr int most_planes = 3000;

void add_bid(QueryContext& context, const FocusedNode& focus, int step,
             CandidatesQuery::Answer& made) {
  const Timeline& timeline = context.timeline();
  const int bids = timeline.find(Role::bids);
  if (bids < 0) return;
  made.has_leaf_cost = !steps_writing(timeline, bids, focus.level.first_step, step).empty();
  const Value bid = cells_at(context, step, bids, {focus.node.id - focus.level.first}).front();
  if (!made.has_leaf_cost || bid.is_unwritten()) return;
  const Value plane =
      cells_at(context, step, timeline.find(Role::candidates), {bid.as<int>()}).front();
  if (!plane.is_unwritten() && std::isfinite(plane.as<Candidate>().cost))
    made.best = plane.as<Candidate>();
}

}  // namespace

CandidatesQuery::Answer CandidatesQuery::answer(QueryContext& context) const {
  const Timeline& timeline = context.timeline();
  const int buffer = timeline.find(Role::candidates);
  const std::optional<FocusedNode> focus = FocusQuery{selection}.answer(context);
  if (!focus) return {};
  Answer made{focus->node};
  const int last = std::min(context.step, focus->level.last_step);
  const std::vector<int> steps = steps_writing(timeline, buffer, focus->level.first_step, last);
  if (steps.empty() || timeline.length(last, buffer) <= 0) return made;
  add_bid(context, *focus, last, made);

  const BufferView view = context.source().shown_view(last, buffer);
  const int node_field = view.info->type.field_count() - 1;
  const std::optional<int> first =
      find_value(context.device(), column_of(view, node_field), made.node->id, 0);
  if (!first) return made;
  const auto count = static_cast<int>(
      std::clamp<std::int64_t>(6 * count_of(made.node->node), 0, view.length - *first));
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
