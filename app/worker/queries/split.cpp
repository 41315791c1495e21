// Reads one node's range of `order`, now and before the step.
#include "app/worker/queries/split.hpp"

#include <algorithm>

#include "gpu/raster/node_histogram.hpp"

namespace warpwalk {
namespace {

using Entries = std::vector<SplitQuery::Entry>;

/// With no `order`, the points are in input order.
Entries read_entries(QueryContext& context, int step, int order, const TreeNode& node,
                     const std::vector<int>& places) {
  const int points = context.timeline().find(Role::points);
  std::vector<int> indices = places;
  if (order >= 0) {
    std::ranges::transform(
        cells_at(context, step, order, places), indices.begin(),
        [](const Value& index) { return index.is_unwritten() ? -1 : index.as<int>(); });
  }
  const std::vector<Value> found = cells_at(context, step, points, indices);
  Entries entries;
  for (std::size_t at = 0; at < places.size(); ++at) {
    const float along = node.has_axis() ? found[at].as<float>(4 * node.node.axis) : 0;
    entries.push_back(
        {places[at], found[at].size() > 0 ? indices[at] : -1, along, places[at], along});
  }
  return entries;
}

/// Fills in what the steps after `earlier` have changed.
void compare(QueryContext& context, int earlier, const std::vector<int>& places,
             SplitQuery::Answer& made) {
  const Timeline& timeline = context.timeline();
  const int nodes = timeline.find(Role::nodes);
  const int order = timeline.find(Role::order);
  const bool wrote_nodes = !steps_writing(timeline, nodes, earlier + 1, context.step).empty();
  if (!made.node.has_axis() || !context.run_info().is_quick || !(wrote_nodes || made.reorders))
    return;
  const Value before = cells_at(context, earlier, nodes, {made.node.id}).front();
  made.chooses_axis = before.size() == 0 || before.as<Node>().axis < 0;
  if (!made.reorders || timeline.length(earlier, order) <= 0) return;
  const Entries old = read_entries(context, earlier, order, made.node, places);
  for (std::size_t at = 0; at < old.size(); ++at) {
    SplitQuery::Entry& entry = made.entries[at];
    const auto same = std::ranges::find(old, entry.point, &SplitQuery::Entry::point);
    if (!made.lists_all()) entry.earlier_along = old[at].along;
    if (made.lists_all() && same != old.end()) entry.earlier_place = same->place;
  }
}

std::optional<Box> measured_box(QueryContext& context, int id, int dimensions) {
  const std::vector<int> cells = even_sample(id * dimensions, dimensions, dimensions);
  const std::vector<Value> lows =
      cells_at(context, context.step, context.timeline().find(Role::box_low), cells);
  const std::vector<Value> highs =
      cells_at(context, context.step, context.timeline().find(Role::box_high), cells);
  Box box;
  for (int axis = 0; axis < dimensions; ++axis) {
    if (lows[axis].is_unwritten() || highs[axis].is_unwritten()) return std::nullopt;
    box.low[axis] = lows[axis].as<float>();
    box.high[axis] = highs[axis].as<float>();
  }
  return box;
}

}  // namespace

SplitQuery::Answer SplitQuery::answer(QueryContext& context) const {
  const Timeline& timeline = context.timeline();
  const int step = context.step;
  const int points = timeline.find(Role::points);
  const int length = context.length(points);
  if (length == 0) return {};
  const int dimensions = timeline.buffers[points].type.field_count();
  const std::optional<FocusedNode> focus = FocusQuery{selection}.answer(context);
  const int written = written_buffer(timeline, step, Role::order);
  Answer made;
  made.order = written >= 0 ? written : timeline.find(Role::order);
  made.has_tree = focus && context.length(made.order) > 0;
  if (!made.has_tree) {
    made.node = {.node = {-1, NAN, -1, -1, 0, length}, .cell = geometry_bounds(context)};
    made.order = points;
    made.entries = read_entries(context, step, -1, made.node, even_sample(0, length, most_entries));
    return made;
  }

  // A broken kernel can leave anything in a node.
  made.node = focus->node;
  Node& node = made.node.node;
  node.begin = std::clamp(node.begin, 0, context.length(made.order));
  node.end = std::clamp(node.end, node.begin, context.length(made.order));
  if (node.axis >= dimensions) node.axis = -1;
  const std::vector<int> places = even_sample(node.begin, node.count(), most_entries);
  made.entries = read_entries(context, step, made.order, made.node, places);
  const Value left = cells_at(context, step, timeline.find(Role::nodes), {node.left}).front();
  if (made.node.has_plane() && !left.is_unwritten())
    made.middle = std::clamp(left.as<Node>().end, node.begin, node.end);
  made.measured = measured_box(context, made.node.id, dimensions);
  made.measures = written_buffer(timeline, step, Role::box_low) >= 0;
  for (const Role role : {Role::per_place, Role::place_keys}) {
    if (const int buffer = written_buffer(timeline, step, role); buffer >= 0)
      made.row = read_row(context, step, buffer, places);
  }
  if (made.node.has_axis()) {
    context.source().seek(context.position());
    made.histogram =
        node_histogram(context.device(), column_of(context.view(points), node.axis),
                       context.view(made.order), node.begin, made.middle.value_or(node.end),
                       node.end, {made.node.cell.low[node.axis], made.node.cell.high[node.axis]});
  }

  made.cuts = made.middle && focus->level.cut_step == step;
  const bool whole_level = by_level && made.cuts;
  made.reorders = written >= 0 || whole_level;
  if (step > 0)
    compare(context, whole_level ? std::min(focus->level.first_step + 1, step - 1) : step - 1,
            places, made);
  return made;
}

}  // namespace warpwalk
