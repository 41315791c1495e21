// Sets up a drawing of the run's geometry from the roles of its buffers.
#include "app/worker/queries/space.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/raster/space.hpp"

namespace warpwalk {
namespace {

void add_measured(QueryContext& context, SpaceQuery::Answer& made) {
  const int low = context.timeline().find(Role::box_low);
  const int high = context.timeline().find(Role::box_high);
  if (context.step == 0 || high < 0 || context.length(low) != context.length(high) ||
      context.timeline().stage_of(context.step).use_of(low) == nullptr)
    return;
  const int dimensions = made.flat ? 2 : 3;
  std::vector<int> cells;
  std::vector<int> owners;
  for (int at = 0; at < std::ssize(made.nodes); ++at) {
    const TreeNode& node = made.nodes[at];
    if (node.node.left >= 0 || (node.id + 1) * dimensions > context.length(low)) continue;
    owners.push_back(at);
    for (int axis = 0; axis < dimensions; ++axis) cells.push_back(node.id * dimensions + axis);
  }
  const std::vector<Value> lows = gather(context.device(), context.view(low), cells);
  const std::vector<Value> highs = gather(context.device(), context.view(high), cells);
  const Field& field = context.timeline().buffers[low].type.fields[0];
  for (std::size_t at = 0; at < owners.size(); ++at) {
    Box box;
    for (int axis = 0; axis < dimensions; ++axis) {
      box.low[axis] = static_cast<float>(lows[at * dimensions + axis].number(field));
      box.high[axis] = static_cast<float>(highs[at * dimensions + axis].number(field));
    }
    if (box.low.x <= box.high.x) made.measured.emplace_back(owners[at], box);
  }
}

void add_part_boxes(QueryContext& context, SpaceQuery::Answer& made) {
  constexpr int most = 300;
  const int buffer = context.timeline().find(Role::bounds);
  if (context.length(buffer) == 0 || main_buffer(context.timeline(), context.step) != buffer)
    return;
  std::vector<int> sample;
  for (int at = 0; at < context.length(buffer); at += context.length(buffer) / most + 1)
    sample.push_back(at);
  for (const Value& box : gather(context.device(), context.view(buffer), sample))
    made.part_boxes.push_back(box.as<Box>());
}

void add_findings(QueryContext& context, int items, SpaceQuery::Answer& made) {
  constexpr int most = 256;
  const int reach = context.timeline().find(Role::reach);
  if (context.length(reach) == 0) return;
  if (const Value value = context.cells(reach, 0, 1).values.front(); !value.is_unwritten())
    made.reach = value.as<float>();
  std::vector<int> found;
  for (const Value& pick : context.cells(context.timeline().find(Role::picks), 0, most).values) {
    if (pick.as<int>() >= 0 && pick.as<int>() < context.length(items))
      found.push_back(pick.as<int>());
  }
  for (const Value& item : gather(context.device(), context.view(items), found))
    made.picks.push_back(corners_of(context.timeline().buffers[items].type, item));
}

/// The named buffer if it has a number for each item, or else the latest that has; -1 for none.
int colour_source(QueryContext& context, const std::string& name) {
  int latest = -1;
  for (const int buffer : context.timeline().buffers_at(context.step)) {
    const BufferInfo& info = context.timeline().buffers[buffer];
    if (info.name == name &&
        (info.role == Role::per_item || buffer == geometry_buffer(context.timeline())))
      return buffer;
    if (info.role != Role::per_item) continue;
    // One that is the same for every item says nothing.
    const bool varies = context.summary(buffer, 0).tame.value_or(Interval()).extent() > 0;
    if (varies || latest < 0) latest = buffer;
  }
  return latest;
}

std::vector<Shift> shifts_of(const std::vector<TreeNode>& nodes, float spread) {
  std::vector<Shift> shifts;
  for (const TreeNode& node : nodes) {
    if (spread > 0 && !node.expanded)
      shifts.push_back({node.node.begin, to_vector3(node.offset * spread)});
  }
  std::ranges::sort(shifts, {}, &Shift::begin);
  return shifts;
}

/// Fills all of `made` but the picture. The drawing is valid until the timeline next moves.
SpaceDrawing prepare(const SpaceQuery& query, QueryContext& context, SpaceQuery::Answer& made) {
  const Timeline& timeline = context.timeline();
  const int items = geometry_buffer(timeline);
  const bool triangles = timeline.buffers[items].role == Role::triangles;
  made.flat = timeline.buffers[items].type.field_count() == 2;
  made.bounds = geometry_bounds(context);
  const int deepest = made.flat ? 11 : deepest_spread;
  made.nodes = walk_tree(context, [deepest](const TreeNode& node) {
    return node.tree_path.depth < deepest || node.mark != Mark::unseen;
  });
  add_measured(context, made);
  add_part_boxes(context, made);
  add_findings(context, items, made);

  const float spread = triangles ? 0 : query.spread;
  Box framed = query.framed.value_or(made.bounds);
  if (!made.nodes.empty()) {
    const glm::vec3 margin =
        made.nodes.front().gap * (1.7F * spread) * glm::vec3(1, 1, made.flat ? 0 : 1);
    framed = {framed.low - margin, framed.high + margin};
  }
  SpaceDrawing drawing{.width = std::clamp(query.width, 1, max_picture_side),
                       .height = std::clamp(query.height, 1, max_picture_side)};
  drawing.projection = made.projection =
      query.camera.projection(framed, made.flat, drawing.width, drawing.height);
  drawing.shifts = shifts_of(made.nodes, spread);
  const float room =
      static_cast<float>(drawing.height) *
      std::sqrt(query.camera.zoom / static_cast<float>(std::max(context.length(items), 1)));
  drawing.radius = std::clamp((made.flat ? 0.24F : 0.36F) * room, 0.5F, 4.5F * query.scale);

  made.coloured_by = colour_source(context, query.colour_by);
  if (made.coloured_by >= 0)
    drawing.range = context.summary(made.coloured_by, 0).tame.value_or(Interval());
  if (query.focus)
    std::tie(drawing.focus_low, drawing.focus_high) =
        std::pair(to_vector3(query.focus->low), to_vector3(query.focus->high));
  context.source().seek(context.position());
  drawing.items = context.view(items);
  drawing.places = drawing.items.length;
  // Picks that no search has made are the points that are left.
  if (const int picks = timeline.find(Role::picks);
      picks >= 0 && timeline.find(Role::reach) < 0 && timeline.length(context.step, picks) >= 0) {
    drawing.order = reinterpret_cast<const int*>(context.view(picks).data);
    drawing.places = context.length(picks);
  }
  if (made.coloured_by >= 0) drawing.values = column_of(context.view(made.coloured_by), 0);
  if (!made.nodes.empty()) {
    const BufferView nodes = context.view(timeline.find(Role::nodes));
    drawing.nodes = reinterpret_cast<const Node*>(nodes.data);
    drawing.node_count = nodes.length;
    const int order = timeline.find(Role::order);
    if (!triangles && context.length(order) == drawing.items.length)
      drawing.order = reinterpret_cast<const int*>(context.view(order).data);
  }
  return drawing;
}

}  // namespace

SpaceQuery::Answer SpaceQuery::answer(QueryContext& context) const {
  Answer made;
  if (geometry_buffer(context.timeline()) < 0) return made;
  const SpaceDrawing drawing = prepare(*this, context, made);
  made.picture = std::make_shared<Picture>(draw_space(context.device(), drawing));
  return made;
}

std::optional<NamedCell> SpaceQuery::pick(QueryContext& context, glm::vec2 pixel) const {
  if (geometry_buffer(context.timeline()) < 0) return std::nullopt;
  Answer made;
  const SpaceDrawing drawing = prepare(*this, context, made);
  const auto item = pick_in_space(context.device(), drawing, static_cast<int>(pixel.x),
                                  static_cast<int>(pixel.y), static_cast<int>(10 * scale));
  return item ? std::optional(NamedCell{drawing.items.info->name, *item}) : std::nullopt;
}

}  // namespace warpwalk
