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
  if (scene.step == 0 || high < 0 || scene.length(low) != scene.length(high) ||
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

void add_part_boxes(Scene& scene, SpaceQuery::Answer& made) {
  constexpr int most = 300;
  const int buffer = scene.script().find(Role::bounds);
  if (scene.length(buffer) == 0 || main_buffer(scene.script(), scene.step) != buffer) return;
  std::vector<int> sample;
  for (int at = 0; at < scene.length(buffer); at += scene.length(buffer) / most + 1)
    sample.push_back(at);
  for (const Value& box : gather(scene.device(), scene.view(buffer), sample))
    made.part_boxes.push_back(box.as<Box>());
}

void add_findings(Scene& scene, int items, SpaceQuery::Answer& made) {
  constexpr int most = 256;
  const int reach = scene.script().find(Role::reach);
  if (scene.length(reach) == 0) return;
  if (const Value value = scene.cells(reach, 0, 1).values.front(); !value.is_unwritten())
    made.reach = value.as<float>();
  std::vector<int> found;
  for (const Value& pick : scene.cells(scene.script().find(Role::picks), 0, most).values) {
    if (pick.as<int>() >= 0 && pick.as<int>() < scene.length(items))
      found.push_back(pick.as<int>());
  }
  for (const Value& item : gather(scene.device(), scene.view(items), found))
    made.picks.push_back(corners_of(scene.script().buffers[items].type, item));
}

/// The named buffer if it has a number for each item, or else the latest that has; -1 for none.
int colour_source(Scene& scene, const std::string& name) {
  int latest = -1;
  for (const int buffer : scene.script().buffers_at(scene.step)) {
    const BufferInfo& info = scene.script().buffers[buffer];
    if (info.name == name &&
        (info.role == Role::per_item || buffer == geometry_buffer(scene.script())))
      return buffer;
    if (info.role != Role::per_item) continue;
    // One that is the same for every item says nothing.
    const bool varies = scene.summary(buffer, 0).tame.value_or(Interval()).extent() > 0;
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
SpaceDrawing prepare(const SpaceQuery& query, Scene& scene, SpaceQuery::Answer& made) {
  const Script& script = scene.script();
  const int items = geometry_buffer(script);
  const bool triangles = script.buffers[items].role == Role::triangles;
  made.flat = script.buffers[items].type.field_count == 2;
  made.bounds = geometry_bounds(scene);
  const int deepest = made.flat ? 11 : deepest_spread;
  made.nodes = walk_tree(scene, [deepest](const TreeNode& node) {
    return node.lineage.depth < deepest || node.mark != Mark::unseen;
  });
  add_measured(scene, made);
  add_part_boxes(scene, made);
  add_findings(scene, items, made);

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
      std::sqrt(query.camera.zoom / static_cast<float>(std::max(scene.length(items), 1)));
  drawing.radius = std::clamp((made.flat ? 0.24F : 0.36F) * room, 0.5F, 4.5F * query.scale);

  made.coloured_by = colour_source(scene, query.colour_by);
  if (made.coloured_by >= 0)
    drawing.range = scene.summary(made.coloured_by, 0).tame.value_or(Interval());
  if (query.focus)
    std::tie(drawing.focus_low, drawing.focus_high) =
        std::pair(to_vector3(query.focus->low), to_vector3(query.focus->high));
  scene.timeline().seek(scene.step);
  drawing.items = scene.view(items);
  drawing.places = drawing.items.length;
  // Picks that no search has made are the points that are left.
  if (const int picks = script.find(Role::picks);
      picks >= 0 && script.find(Role::reach) < 0 && script.length(scene.step, picks) >= 0) {
    drawing.order = reinterpret_cast<const int*>(scene.view(picks).data);
    drawing.places = scene.length(picks);
  }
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
