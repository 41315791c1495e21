// Reads what a node's level has made of its boxes so far. The comments of `Role` give the layouts.
#include "app/worker/queries/events.hpp"

#include <algorithm>

namespace warpwalk {
namespace {

class EventReader {
 public:
  EventReader(QueryContext& context, const TreeLevel& level, EventsQuery::Answer& made)
      : context_(context), timeline_(context.timeline()), level_(level), made_(made) {}

  /// The step at which the level's boxes gave way to its children's, if that has come.
  std::optional<int> handover() const {
    const std::vector<int> events = writes(Role::event_keys);
    if (events.empty()) return std::nullopt;
    const std::vector<int> steps =
        steps_writing(timeline_, timeline_.find(Role::references), events.front(), made_.step);
    return steps.empty() ? std::nullopt : std::optional(steps.front());
  }

  void read_extents() {
    const std::vector<int> places = even_sample(node().begin, node().count(), boxes_shown());
    const std::vector<Value> boxes = own_cells(Role::bounds, places);
    const std::vector<int> triangles = to_numbers(own_cells(Role::references, places));
    for (std::size_t at = 0; at < places.size(); ++at) {
      if (!boxes[at].is_unwritten())
        made_.extents.push_back({places[at], triangles[at], along(boxes[at])});
    }
  }

  void read_events() {
    const std::size_t key_writes = writes(Role::event_keys).size();
    if (key_writes == 0) return;
    made_.sorted = key_writes > 1;
    std::vector<int> indices;
    if (made_.sorted) {
      indices = even_sample(6 * node().begin + 2 * made_.axis * node().count(), 2 * node().count(),
                            2 * boxes_shown());
    } else {
      for (const EventsQuery::Extent& extent : made_.extents) {
        for (const int end : {0, 1}) indices.push_back(6 * extent.box + 2 * made_.axis + end);
      }
    }
    const std::vector<Value> keys = cells(timeline_.find(Role::event_keys), indices);
    const std::vector<int> boxes = numbers(timeline_.find(Role::event_boxes), indices);
    const std::vector<int> triangles = to_numbers(own_cells(Role::references, boxes));
    for (std::size_t at = 0; at < indices.size(); ++at) {
      const auto key = keys[at].as<std::uint64_t>();
      made_.events.push_back({indices[at], from_ordered_bits(static_cast<unsigned>(key >> 2)),
                              static_cast<EventsQuery::Event::Kind>(key & 3), boxes[at],
                              triangles[at]});
    }
    if (made_.sorted) read_counts(indices);
  }

  void read_sides() {
    const int sides = timeline_.find(Role::sides);
    const int places = timeline_.find(Role::side_places);
    made_.classified = !writes(Role::sides).empty();
    if (!made_.classified) return;
    const bool placed = !writes(Role::side_places).empty();
    made_.handed_down = placed && handover();
    for (const int side : {0, 1}) {
      std::vector<int> slots;
      for (const EventsQuery::Extent& extent : made_.extents)
        slots.push_back((side == 0 ? node().begin : node().end) + extent.box);
      const std::vector<int> flags = numbers(sides, slots);
      const std::vector<int> targets = numbers(places, slots);
      const std::vector<Value> copies = cells(timeline_.find(Role::bounds), targets);
      for (std::size_t at = 0; at < slots.size(); ++at) {
        made_.extents[at].goes[side] = flags[at] > 0;
        if (flags[at] > 0 && made_.handed_down && !copies[at].is_unwritten())
          made_.extents[at].copies[side] = {targets[at], along(copies[at])};
      }
      if (made_.handed_down) continue;
      ValueRow& row = made_.box_rows.emplace_back(
          read_row(context_, made_.step, placed ? places : sides, slots));
      row.info.name += side == 0 ? ": left" : ": right";
    }
    if (!placed) return;
    const std::vector<int> ends =
        numbers(places, {2 * node().begin, node().begin + node().end, 2 * node().end});
    if (ends[0] >= 0 && std::ranges::is_sorted(ends))
      made_.children = {ends[0], {ends[1] - ends[0], ends[2] - ends[1]}};
  }

 private:
  const Node& node() const { return made_.node->node; }
  int boxes_shown() const { return node().count() <= most_labelled_items ? node().count() : 32; }

  std::vector<int> writes(Role role) const {
    return steps_writing(timeline_, timeline_.find(role), level_.first_step, made_.step);
  }
  std::vector<Value> cells(int buffer, const std::vector<int>& indices) const {
    return cells_at(context_, made_.step, buffer, indices);
  }
  /// -1 for a cell that is not there.
  static std::vector<int> to_numbers(const std::vector<Value>& values) {
    std::vector<int> found(values.size());
    std::ranges::transform(values, found.begin(), [](const Value& value) {
      return value.is_unwritten() ? -1 : value.as<int>();
    });
    return found;
  }
  std::vector<int> numbers(int buffer, const std::vector<int>& indices) const {
    return to_numbers(cells(buffer, indices));
  }
  Interval along(const Value& box) const {
    return {box.as<Bounds>().low[made_.axis], box.as<Bounds>().high[made_.axis]};
  }

  /// This level's boxes or references. After the handover they are in the buffer that it swapped
  /// them into, which saves a replay; a recording has no swaps, and is read a step earlier.
  std::vector<Value> own_cells(Role role, const std::vector<int>& indices) const {
    const int buffer = timeline_.find(role);
    const std::optional<int> step = handover();
    if (!step || buffer < 0) return cells(buffer, indices);
    const int swapped = timeline_.stage_of(*step).name_after(buffer);
    return swapped != buffer ? cells(swapped, indices)
                             : cells_at(context_, *step - 1, buffer, indices);
  }

  void read_counts(const std::vector<int>& indices) {
    if (!writes(Role::candidates).empty()) {
      ValueRow row = read_row(context_, made_.step, timeline_.find(Role::candidates), indices);
      for (const Value& value : row.values) made_.candidates.push_back(value.as<Candidate>());
      constexpr int left_field = 2;
      for (const int field : {left_field, left_field + 1}) {
        row.field = field;
        row.info.name = row.info.type.fields[field].name;
        made_.event_rows.push_back(row);
      }
      return;
    }
    for (const int buffer : timeline_.buffers_at(made_.step)) {
      if (timeline_.buffers[buffer].role == Role::per_event &&
          !steps_writing(timeline_, buffer, level_.first_step, made_.step).empty())
        made_.event_rows.push_back(read_row(context_, made_.step, buffer, indices));
    }
  }

  QueryContext& context_;
  const Timeline& timeline_;
  TreeLevel level_;
  EventsQuery::Answer& made_;
};

int widest_axis(const Box& cell) {
  const glm::vec3 extent = cell.high - cell.low;
  return extent.x >= std::max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
}

}  // namespace

EventsQuery::Answer EventsQuery::answer(QueryContext& context) const {
  const std::optional<FocusedNode> focus = FocusQuery{selection}.answer(context);
  if (!focus) return {};
  Answer made{focus->node, std::min(context.step, focus->level.last_step)};
  EventReader reader(context, focus->level, made);
  Node& node = made.node->node;
  // A finished leaf's range is in `order`, so go back to when it was among the boxes.
  if (const std::optional<int> handover = reader.handover(); handover && !made.node->has_axis()) {
    made.step = *handover - 1;
    node = cells_at(context, made.step, context.timeline().find(Role::nodes), {made.node->id})
               .front()
               .as<Node>();
  }
  // Six events for each box must fit an int.
  constexpr int most_boxes = 1 << 28;
  node.begin = std::clamp(node.begin, 0, most_boxes);
  node.end = std::clamp(node.end, node.begin, most_boxes);
  made.axis = std::clamp(
      axis.value_or(made.node->has_axis() ? node.axis : widest_axis(made.node->cell)), 0, 2);
  reader.read_extents();
  reader.read_events();
  reader.read_sides();
  return made;
}

}  // namespace warpwalk
