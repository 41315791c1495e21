// Sets up a drawing of the run's geometry from the roles of its buffers.
#include "app/state/queries/space.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/raster/space.hpp"

namespace warpwalk {
namespace {

void add_measured(Scene& scene, SpaceQuery::Answer& made) {
  const int low = scene.script().find(Role::box_low);
  const int high = scene.script().find(Role::box_high);
  if (scene.step == 0 || high < 0 ||
      scene.script().stage_of(scene.step).argument_for(low) == nullptr)
    return;
  const int dimensions = made.flat ? 2 : 3;
  std::vector<int> cells;
  std::vector<int> owners;
  for (int at = 0; at < std::ssize(made.nodes); ++at) {
    const TreeNode& node = made.nodes[at];
    if (node.node.left >= 0 || (node.id + 1) * dimensions > scene.length(low)) continue;
    owners.push_back(at);
    for (int axis = 0; axis < dimensions; ++axis) cells.push_back(node.id * dimensions + axis);
  }
  const std::vector<Value> lows = gather(scene.device(), scene.view(low), cells);
  const std::vector<Value> highs = gather(scene.device(), scene.view(high), cells);
  const Field& field = scene.script().buffers[low].type.fields[0];
  for (std::size_t at = 0; at < owners.size(); ++at) {
    Box box;
    for (int axis = 0; axis < dimensions; ++axis) {
      box.low[axis] = static_cast<float>(lows[at * dimensions + axis].number(field));
      box.high[axis] = static_cast<float>(highs[at * dimensions + axis].number(field));
    }
    if (box.low.x <= box.high.x) made.measured.emplace_back(owners[at], box);
  }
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
SpaceDrawing prepare(const SpaceQuery& query, Scene& scene, SpaceQuery::Answer& made) {
  const Script& script = scene.script();
  const int items = geometry_buffer(script);
  const bool triangles = script.buffers[items].role == Role::triangles;
  made.flat = script.buffers[items].type.field_count == 2;
  made.bounds = geometry_bounds(scene);
  const int deepest = made.flat ? 11 : deepest_spread;
  made.nodes =
      walk_tree(scene, [deepest](const TreeNode& node) { return node.lineage.depth < deepest; });
  add_measured(scene, made);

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
  const float room = static_cast<float>(drawing.height) *
                     std::sqrt(query.camera.zoom / static_cast<float>(scene.length(items)));
  drawing.radius = std::clamp(0.42F * room, 0.5F, 5 * query.scale);

  if (const int chosen = script.find(query.colour_by);
      chosen >= 0 && can_colour_space(script, scene.step, chosen)) {
    made.coloured_by = chosen;
    drawing.range = scene.summary(chosen, 0).tame.value_or(Interval());
  }
  scene.timeline().seek(scene.step);
  drawing.items = scene.view(items);
  if (made.coloured_by >= 0) drawing.values = column_of(scene.view(made.coloured_by), 0);
  if (!made.nodes.empty()) {
    const BufferView nodes = scene.view(script.find(Role::nodes));
    drawing.nodes = reinterpret_cast<const Node*>(nodes.data);
    drawing.node_count = nodes.length;
    const int order = script.find(Role::order);
    if (!triangles && scene.length(order) == drawing.items.length)
      drawing.order = reinterpret_cast<const int*>(scene.view(order).data);
  }
  return drawing;
}

}  // namespace

bool can_colour_space(const Script& script, int step, int buffer) {
  const int items = geometry_buffer(script);
  return (buffer == items || script.buffers[buffer].role == Role::per_item) &&
         script.length(step, buffer) == script.length(step, items);
}

SpaceQuery::Answer SpaceQuery::answer(Scene& scene) const {
  Answer made;
  if (geometry_buffer(scene.script()) < 0) return made;
  const SpaceDrawing drawing = prepare(*this, scene, made);
  made.picture = std::make_shared<Picture>(draw_space(scene.device(), drawing));
  return made;
}

std::optional<NamedCell> SpaceQuery::pick(Scene& scene, glm::vec2 pixel) const {
  if (geometry_buffer(scene.script()) < 0) return std::nullopt;
  Answer made;
  const SpaceDrawing drawing = prepare(*this, scene, made);
  const auto item = pick_in_space(scene.device(), drawing, static_cast<int>(pixel.x),
                                  static_cast<int>(pixel.y), static_cast<int>(10 * scale));
  return item ? std::optional(NamedCell{drawing.items.info->name, *item}) : std::nullopt;
}

}  // namespace warpwalk
