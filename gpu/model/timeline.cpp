// Answers questions about a recorded run.
#include "gpu/model/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/model/geometry.hpp"

namespace warpwalk {
namespace {

template <class Changes>
int follow_swaps(Changes first, Changes last, int buffer) {
  for (; first != last; ++first) {
    if (first->kind != Change::Kind::swap) continue;
    if (buffer == first->buffer) {
      buffer = first->operand;
    } else if (buffer == first->operand) {
      buffer = first->buffer;
    }
  }
  return buffer;
}

}  // namespace

std::optional<std::string> BufferInfo::word(const Value& value) const {
  if (type.form == CellType::Form::number && type.fields[0].scalar == Scalar::boolean &&
      value.as<unsigned char>() <= 1)
    return value.as<unsigned char>() == 1 ? "true" : "false";
  if (!is_text()) {
    const auto state = value.as<unsigned>();
    return state < value_names.size() ? std::optional(value_names[state]) : std::nullopt;
  }
  const auto byte = value.as<unsigned char>();
  if (byte >= ' ' && byte < 0x7F) return std::string(1, static_cast<char>(byte));
  const std::size_t escape = std::string_view("\0\n\r\t", 4).find(static_cast<char>(byte));
  return escape != std::string_view::npos ? std::string{'\\', "0nrt"[escape]}
                                          : fmt::format("{:02X}", byte);
}

std::string BufferInfo::text(const Value& value) const {
  if (is_unwritten(value)) return "–";
  const std::optional<std::string> label = word(value);
  if (label && is_text())
    return label->size() == 2 && label->front() != '\\' ? "0x" + *label : "'" + *label + "'";
  return label.value_or(value.text(type));
}

bool suits(Role role, const CellType& type) {
  const auto is = [&](const CellType& wanted) { return same_layout(type, wanted); };
  switch (role) {
    case Role::values:
    case Role::tags:
      return true;
    case Role::per_item:
    case Role::per_place:
    case Role::per_node:
    case Role::per_event:
      return type.form == CellType::Form::number;
    case Role::points:
      return is(element_type<Point<2>>) || is(element_type<Point<3>>);
    case Role::triangles:
      return is(element_type<Triangle>);
    case Role::nodes:
      return is(element_type<Node>);
    case Role::bounds:
      return is(element_type<Bounds>);
    case Role::candidates:
      return is(element_type<Candidate>);
    case Role::order:
    case Role::picks:
    case Role::marks:
    case Role::references:
    case Role::event_boxes:
    case Role::sides:
    case Role::side_places:
    case Role::cell_begin:
    case Role::cell_end:
      return is(element_type<int>);
    case Role::place_keys:
    case Role::event_keys:
      return is(element_type<std::uint64_t>);
    case Role::bids:
      return is(element_type<std::int64_t>);
    case Role::box_low:
    case Role::box_high:
    case Role::reach:
      return is(element_type<float>);
  }
  return false;
}

int Stage::annotation(std::string_view key) const {
  const auto found = annotations.find(key);
  return found != annotations.end() ? found->second : 0;
}

const BufferUse* Stage::use_of(int buffer) const {
  const auto found = std::ranges::find(uses, buffer, &BufferUse::buffer);
  return found == uses.end() ? nullptr : &*found;
}

bool Stage::may_write(int buffer) const {
  return std::ranges::any_of(
      uses, [buffer](const BufferUse& use) { return use.buffer == buffer && use.written; });
}

bool Stage::may_write(CellId cell) const {
  return std::ranges::any_of(uses, [cell](const BufferUse& use) {
    return use.buffer == cell.buffer && use.written &&
           (use.shared || (cell.index >= use.first && cell.index - use.first < use.length));
  });
}

int Stage::name_before(int buffer) const {
  return follow_swaps(changes.rbegin(), changes.rend(), buffer);
}

int Stage::name_after(int buffer) const {
  return follow_swaps(changes.begin(), changes.end(), buffer);
}

void Timeline::choose_primary() {
  primary = std::max(find_if([](const BufferInfo& info) { return info.role != Role::tags; }), 0);
}

int Timeline::stage_index(int step) const {
  const auto after = std::ranges::upper_bound(stages, step, {}, &Stage::first_step);
  return static_cast<int>(after - stages.begin()) - 1;
}

Content Timeline::content(int stages_done, int buffer) const {
  if (buffer < std::ssize(later_contents)) {
    const auto& history = later_contents[buffer];
    const auto next =
        std::ranges::upper_bound(history, stages_done, {}, &std::pair<int, Content>::first);
    if (next != history.begin()) return std::prev(next)->second;
  }
  return buffer < std::ssize(initial) ? initial[buffer] : Content{};
}

int Timeline::version(int step, int buffer) const {
  const bool is_in_flux = ends_at_barrier(step) && stage_of(step).may_write(buffer);
  return is_in_flux ? -step : content(stage_index(step) + 1, buffer).id;
}

void Timeline::set_content(int stages_done, int buffer, Content content) {
  if (content == this->content(stages_done, buffer)) return;
  const std::size_t count = buffer + 1;
  if (stages_done == 0) {
    initial.resize(std::max(initial.size(), count));
    initial[buffer] = content;
    return;
  }
  later_contents.resize(std::max(later_contents.size(), count));
  later_contents[buffer].emplace_back(stages_done, content);
}

int Timeline::length(int step, int buffer) const {
  if (buffer < 0) return Content::absent;
  if (!buffers[buffer].shared) return content(stage_index(step) + 1, buffer).length;
  const BufferUse* array = ends_at_barrier(step) ? stage_of(step).use_of(buffer) : nullptr;
  if (array == nullptr) return Content::absent;
  return static_cast<int>(stage_of(step).kept_blocks() * array->length);
}

std::vector<std::int64_t> Timeline::shape(int step, int buffer) const {
  const BufferInfo& info = buffers[buffer];
  const int cells = std::max(length(step, buffer), 0);
  const int row = info.shared ? cells_per_block(step, buffer) : info.width;
  const auto fits = [cells](const std::vector<std::int64_t>& sides) {
    return std::accumulate(sides.begin(), sides.end(), 1.0, std::multiplies()) == cells;
  };
  const auto later = info.shape_from_step.upper_bound(step);
  if (later != info.shape_from_step.begin() && fits(std::prev(later)->second))
    return std::prev(later)->second;
  if (!info.shape.empty()) {
    std::vector<std::int64_t> sides = info.shape;
    if (info.shared && row > 0) sides.insert(sides.begin(), cells / row);
    if (fits(sides)) return sides;
  }
  if (row > 0 && cells % row == 0) return {cells / row, row};
  return {cells};
}

bool Timeline::may_change(int step, int buffer) const {
  const int stage = stage_index(step);
  return stages[stage].may_write(buffer) ||
         content(stage, buffer).id != content(stage + 1, buffer).id;
}

int Timeline::cells_per_block(int step, int buffer) const {
  const BufferUse* array =
      buffers[buffer].shared && step > 0 ? stage_of(step).use_of(buffer) : nullptr;
  return array != nullptr ? array->length : 0;
}

int Timeline::find(std::string_view name) const {
  return find_if([name](const BufferInfo& info) { return info.name == name; });
}

int Timeline::find(Role role) const {
  return find_if([role](const BufferInfo& info) { return info.role == role; });
}

int Timeline::require(std::string_view name) const {
  if (const int buffer = find(name); buffer >= 0) return buffer;
  std::vector<std::string> names(buffers.size());
  std::ranges::transform(buffers, names.begin(), &BufferInfo::name);
  throw BadInput(fmt::format("No buffer is called '{}'. This run has {}.", name, listed(names)));
}

int Timeline::require(std::string_view name, int step) const {
  const int buffer = require(name);
  if (length(step, buffer) != Content::absent) return buffer;
  for (int other = 0; other <= steps(); ++other) {
    if (length(other, buffer) == Content::absent) continue;
    throw BadInput(fmt::format("{} does not exist at step {}. It first exists at step {}.", name,
                               step, other));
  }
  throw BadInput(fmt::format("{} does not exist at any step of this run.", name));
}

int Timeline::first_length(int buffer) const {
  if (const int cells = content(0, buffer).length; cells != Content::absent) return cells;
  const bool appears = buffer < std::ssize(later_contents) && !later_contents[buffer].empty();
  return appears ? std::max(later_contents[buffer].front().second.length, 0) : 0;
}

std::vector<CellId> Timeline::aliases(int step, CellId cell) const {
  std::vector<CellId> cells;
  const std::optional<Placement>& own = buffers[cell.buffer].placement;
  for (int buffer = 0; own && buffer < std::ssize(buffers); ++buffer) {
    const std::optional<Placement>& other = buffers[buffer].placement;
    if (buffer == cell.buffer || !other || other->allocation != own->allocation) continue;
    const std::int64_t byte = own->offset + std::int64_t{cell.index} * own->stride - other->offset;
    if (byte >= 0 && byte / other->stride < length(step, buffer))
      cells.push_back({buffer, static_cast<int>(byte / other->stride)});
  }
  return cells;
}

std::vector<int> Timeline::buffers_at(int step) const {
  std::vector<int> present;
  for (int buffer = 0; buffer < std::ssize(buffers); ++buffer) {
    if (length(step, buffer) != Content::absent) present.push_back(buffer);
  }
  return present;
}

}  // namespace warpwalk
