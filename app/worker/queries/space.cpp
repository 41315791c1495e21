// Sets up a drawing of the run's geometry from the roles of its buffers.
#include "app/worker/queries/space.hpp"

#include <algorithm>
#include <cmath>

#include "app/worker/query_cache.hpp"
#include "gpu/raster/space.hpp"

namespace warpwalk {
namespace {

void add_measured(QueryContext& context, SpaceQuery::Answer& made) {
  const int low = context.timeline().find(Role::box_low);
  const int high = context.timeline().find(Role::box_high);
  if (context.step == 0 || high < 0 || context.length(low) != context.length(high) ||
      context.timeline().stage_of(context.step).use_of(low) == nullptr)
    return;
  const int dimensions = std::min(
      context.timeline().buffers[geometry_buffer(context.timeline())].type.field_count(), 3);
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
  for (const Value& box : gather(context.device(), context.view(buffer), sample)) {
    const glm::vec3 size = box.as<Box>().high - box.as<Box>().low;
    if (std::isfinite(size.x + size.y + size.z)) made.part_boxes.push_back(box.as<Box>());
  }
}

void add_search_results(QueryContext& context, int items, SpaceQuery::Answer& made) {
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

/// Picks that no search has made are the points that are kept; -1 if there are none of those.
int kept_buffer(const QueryContext& context) {
  const Timeline& timeline = context.timeline();
  const int picks = timeline.find(Role::picks);
  return timeline.find(Role::reach) < 0 && timeline.length(context.step, picks) >= 0 ? picks : -1;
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
    // One that is the same for every item says nothing, and nor do flags once crosses show them.
    const Interval range = context.summary(buffer, 0).drawable.value_or(Interval());
    const bool varies = range.extent() > 0 && (kept_buffer(context) < 0 || range != Interval{0, 1});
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

/// The corners of an even sample of the items.
std::vector<glm::vec3> sample_corners(QueryContext& context, int items) {
  std::vector<glm::vec3> corners;
  for (const Value& item :
       cells_at(context, context.step, items, even_sample(0, context.length(items), 1024))) {
    for (const glm::vec3 corner : corners_of(context.timeline().buffers[items].type, item)) {
      if (std::isfinite(corner.x + corner.y + corner.z)) corners.push_back(corner);
    }
  }
  return corners;
}

/// `bounds`, less any stretch at an end that has only a few far points. They leave `sample` too.
Box bulk_of(std::vector<glm::vec3>& sample, Box bounds) {
  for (int axis = 0; axis < 3 && !sample.empty(); ++axis) {
    std::vector<float> along(sample.size());
    std::ranges::transform(sample, along.begin(), [axis](glm::vec3 point) { return point[axis]; });
    const auto percentile = [&](std::size_t percent) {
      const auto nth = along.begin() + static_cast<std::ptrdiff_t>(along.size() * percent / 100);
      std::ranges::nth_element(along, nth);
      return *nth;
    };
    const float low = percentile(2);
    const float high = percentile(98);
    const float spread = high - low;
    if (!(spread > 0)) continue;
    if (low - bounds.low[axis] > 0.6F * spread) bounds.low[axis] = low - 0.12F * spread;
    if (bounds.high[axis] - high > 0.6F * spread) bounds.high[axis] = high + 0.12F * spread;
  }
  std::erase_if(
      sample, [&](glm::vec3 point) { return glm::clamp(point, bounds.low, bounds.high) != point; });
  return bounds;
}

Projection fit_view(const SpaceQuery& query, QueryContext& context, const SpaceDrawing& drawing,
                    float spread, SpaceQuery::Answer& made) {
  const int items = geometry_buffer(context.timeline());
  const bool triangles = context.timeline().buffers[items].role == Role::triangles;
  const std::optional<GridOverlay>& grid = context.run_info().overlays.lattice;
  Box framed = made.bounds;
  std::vector<glm::vec3> outline;
  if (context.length(items) > most_labelled_items) {
    outline = sample_corners(context, items);
    if (!triangles) framed = bulk_of(outline, framed);
    made.cropped = framed != made.bounds;
  }
  if (grid && !made.cropped) {
    const glm::dvec3 low(grid->low[0], grid->low[1], grid->low[2]);
    const glm::dvec3 high =
        low +
        glm::dvec3(grid->sides[0], grid->sides[1], made.flat ? 0 : grid->sides[2]) * grid->cell;
    framed = {glm::min(framed.low, glm::vec3(low)), glm::max(framed.high, glm::vec3(high))};
  }
  // A generated cloud keeps its box in view.
  if (made.flat || grid || !(triangles || context.run_info().data_file)) outline.clear();
  framed = query.framed.value_or(framed);
  if (!made.nodes.empty()) {
    const glm::vec3 margin =
        made.nodes.front().gap * (1.7F * spread) * glm::vec3(1, 1, made.flat ? 0 : 1);
    for (glm::vec3& point : outline) point += margin * glm::sign(point - framed.centre());
    framed = {framed.low - margin, framed.high + margin};
  }
  return query.camera.projection(framed, made.flat, drawing.width, drawing.height, outline);
}

void add_items(QueryContext& context, Interval range, float spread, SpaceQuery::Answer& made) {
  const Timeline& timeline = context.timeline();
  const int items = geometry_buffer(timeline);
  const int count = context.length(items);
  if (count > most_labelled_items) return;
  const std::vector<int> all = even_sample(0, count, count);
  const auto read = [&](int buffer) { return cells_at(context, context.step, buffer, all); };
  const std::vector<Value> shapes = read(items);
  const std::vector<Value> numbers = read(made.coloured_by);
  const std::vector<Value> order = read(timeline.find(Role::order));
  const std::vector<Value> kept = read(kept_buffer(context));
  const bool points = timeline.buffers[items].role == Role::points;
  for (const int place : all) {
    const int index = points && !order[place].is_unwritten() ? order[place].as<int>() : place;
    if (index < 0 || index >= count) continue;
    SpaceQuery::Item item{index, place, glm::vec3(0), node_colour({})};
    item.corners = corners_of(timeline.buffers[items].type, shapes[index]);
    for (const glm::vec3 corner : item.corners)
      item.position += corner / static_cast<float>(item.corners.size());
    const auto leaf = std::ranges::find_if(made.nodes, [&](const TreeNode& node) {
      return !node.expanded && node.node.begin <= place && place < node.node.end;
    });
    if (points && leaf != made.nodes.end()) {
      item.colour = node_colour(leaf->tree_path);
      item.position += leaf->offset * spread;
    }
    if (!numbers[index].is_unwritten()) {
      const BufferInfo& info = timeline.buffers[made.coloured_by];
      const double above = numbers[index].number(info.type.fields[0]) - range.low;
      item.colour =
          mix(value_colour(range.extent() > 0 ? static_cast<float>(above / range.extent()) : 0),
              rgb(0xFFFFFF), 0.12F);
      if (info.role == Role::per_item) item.number = info.text(numbers[index]);
    }
    item.dropped =
        kept_buffer(context) >= 0 && std::ranges::count(kept, Value(&index, sizeof index)) == 0;
    made.items.push_back(item);
  }
}

void add_ranges(QueryContext& context, SpaceQuery::Answer& made) {
  constexpr int most = 256;
  const int begin = context.timeline().find(Role::cell_begin);
  if (context.length(begin) > most) return;
  const std::vector<int> all = even_sample(0, context.length(begin), most);
  const std::vector<Value> begins = cells_at(context, context.step, begin, all);
  const std::vector<Value> ends =
      cells_at(context, context.step, context.timeline().find(Role::cell_end), all);
  for (const int cell : all) made.ranges.emplace_back(begins[cell], ends[cell]);
}

/// Fills all of `made` but the picture. The drawing is valid until the timeline next moves.
SpaceDrawing prepare(const SpaceQuery& query, QueryContext& context, SpaceQuery::Answer& made) {
  const Timeline& timeline = context.timeline();
  const int items = geometry_buffer(timeline);
  const bool triangles = timeline.buffers[items].role == Role::triangles;
  made.bounds = geometry_bounds(context);
  // A grid keeps 2D points in three dimensions.
  const std::optional<GridOverlay>& grid = context.run_info().overlays.lattice;
  made.flat = timeline.buffers[items].type.field_count() == 2 ||
              (grid && grid->sides[2] == 1 && grid->low[2] == 0 && made.bounds.low.z == 0 &&
               made.bounds.high.z == 0);
  const int deepest = made.flat ? 11 : deepest_spread;
  made.nodes = walk_tree(context, [deepest](const TreeNode& node) {
    return node.tree_path.depth < deepest || node.mark != Mark::unseen;
  });
  add_measured(context, made);
  add_part_boxes(context, made);
  add_search_results(context, items, made);

  const float spread = triangles ? 0 : query.spread;
  SpaceDrawing drawing{.width = std::clamp(query.width, 1, max_picture_side),
                       .height = std::clamp(query.height, 1, max_picture_side)};
  drawing.projection = made.projection = fit_view(query, context, drawing, spread, made);
  drawing.shifts = shifts_of(made.nodes, spread);
  const float room =
      static_cast<float>(drawing.height) *
      std::sqrt(query.camera.zoom / static_cast<float>(std::max(context.length(items), 1)));
  drawing.radius = std::clamp((made.flat ? 0.24F : 0.36F) * room, 0.5F, 4.5F * query.scale);

  made.coloured_by = colour_source(context, query.colour_by);
  if (made.coloured_by >= 0)
    drawing.range = context.summary(made.coloured_by, 0).drawable.value_or(Interval());
  add_items(context, drawing.range, spread, made);
  add_ranges(context, made);
  if (query.focus)
    std::tie(drawing.focus_low, drawing.focus_high) =
        std::pair(to_vector3(query.focus->low), to_vector3(query.focus->high));
  context.source().seek(context.position());
  drawing.items = context.view(items);
  if (const int kept = kept_buffer(context); kept >= 0 && !triangles) {
    drawing.kept = context.view(kept);
    made.dropped = std::max(drawing.items.length - drawing.kept->length, 0);
    const float room_for_cross =
        0.1F * static_cast<float>(drawing.height) / std::sqrt(static_cast<float>(made.dropped) + 1);
    drawing.cross_radius =
        std::max(std::min(room_for_cross * 1.5F, 4.5F * query.scale), drawing.radius);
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

QueryCache::SpaceKey key_of(const QueryContext& context, const SpaceDrawing& drawing,
                            int coloured_by) {
  const Timeline& timeline = context.timeline();
  QueryCache::SpaceKey key{{},
                           drawing.shifts,
                           drawing.projection,
                           {drawing.focus_low, drawing.focus_high},
                           {drawing.width, drawing.height},
                           {drawing.radius, drawing.cross_radius}};
  for (const int buffer :
       {geometry_buffer(timeline), coloured_by, drawing.kept ? kept_buffer(context) : -1,
        drawing.nodes != nullptr ? timeline.find(Role::nodes) : -1,
        drawing.order != nullptr ? timeline.find(Role::order) : -1})
    key.buffers.emplace_back(buffer, 0, buffer < 0 ? 0 : timeline.version(context.step, buffer));
  return key;
}

}  // namespace

SpaceQuery::Answer SpaceQuery::answer(QueryContext& context) const {
  Answer made;
  if (geometry_buffer(context.timeline()) < 0) return made;
  const SpaceDrawing drawing = prepare(*this, context, made);
  QueryCache& cache = context.cache();
  // Within a step, buffers have no version.
  const auto key =
      context.line ? QueryCache::SpaceKey{} : key_of(context, drawing, made.coloured_by);
  if (!context.line && cache.space_key == key) made.picture = cache.space.lock();
  if (made.picture == nullptr)
    made.picture = share_picture(context, draw_space(context.device(), drawing));
  cache.space_key = key;
  cache.space = made.picture;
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
