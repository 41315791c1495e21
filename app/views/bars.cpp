// Draws bars, their numbers, and the marks of what was read and written.
#include "app/views/bars.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/views/marks.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr float axis_height = 24;
constexpr float value_height = 30;
constexpr float value_gap = 6;

}  // namespace

Bars::Bars(Frame& frame, Rect area, Zoom zoom, const ArrayQuery::Answer& array)
    : frame_(frame),
      array_(array),
      info_(frame.run_info.buffer(array.cells.buffer)),
      area_(area),
      plot_(area),
      first_(zoom.begin * array.extent),
      count_(zoom.width * array.extent),
      labels_(info_, array.cells.values, array.field, column(first_).width(), Font::value),
      labelled_(array.density != nullptr || !labels_.are_shown()
                    ? 0
                    : glm::smoothstep(9.0F, 14.0F, cell_width())) {
  plot_.cut_bottom(axis_height + std::round(labelled_ * (value_height + value_gap)));
}

float Bars::y_of(double number) const {
  return plot_.bottom - share_of(number, array_.axis) * plot_.height();
}

std::optional<int> Bars::cell_at(float x) const {
  const double cell = first_ + plot_.share_at(x) * count_;
  return x >= plot_.left && x < plot_.right && cell < array_.length
             ? std::optional(static_cast<int>(cell))
             : std::nullopt;
}

Rect Bars::column(double cell) const {
  const float gap = std::min(cell_width() * 0.08F, 4.0F);
  return Rect{x_of(cell), plot_.top, x_of(cell + 1), plot_.bottom}.inset(
      std::max(cell_width() > 4 ? std::max(gap, 0.5F) : 0, cell_width() / 2 - 48), 0);
}

void Bars::draw_axes() const {
  const Interval axis = array_.axis;
  double step = round_step(axis.extent() * std::min(44 / std::max(plot_.height(), 1.0F), 1.0F));
  if (!is_float(info_.type.fields[array_.field].scalar)) step = std::max(step, 1.0);
  const double lowest = std::ceil(axis.low / step - 1e-9);
  for (int tick = 0; (lowest + tick) * step <= axis.high + step * 1e-6 && tick < 40; ++tick) {
    const double number = (lowest + tick) * step + 0.0;
    const float y = y_of(number);
    draw::rule_above({plot_.left, std::min(y, plot_.bottom - 1), plot_.right, y},
                     with_alpha(theme::rule, 0.55F));
    draw::text({plot_.left - 10, y}, Font::axis, theme::muted, format_short(number, 6),
               Align::right);
  }
  const Rect indices{area_.left, area_.bottom - axis_height, area_.right, area_.bottom};
  if (!shows_numbers() || cell_width() < 24)
    draw_index_axis(indices, first_, count_, array_.length);
  if (!shows_numbers()) return;
  draw::text({plot_.left - 10, plot_.bottom + value_gap + value_height / 2}, Font::axis,
             theme::muted, "value", Align::right);
  draw::text({plot_.left - 10, indices.centre().y + 1}, Font::axis, theme::muted, "cell",
             Align::right);
}

void Bars::draw_bar(double place, double number) const {
  Rect bar = column(place);
  if (std::isnan(number)) {
    // NaN has no height, so its whole column is hatched.
    const draw::Clip clip(bar);
    const float slope = std::max(bar.width(), 3.0F);
    for (int stripe = 0; stripe < static_cast<int>((bar.height() + slope) / 9); ++stripe) {
      const float y = bar.top + 9 * static_cast<float>(stripe);
      draw::line({bar.left, y}, {bar.left + slope, y - slope}, colour_of(number, {}), 1.2F);
    }
    draw::outline(bar, colour_of(number, {}), theme::cell_radius);
    return;
  }
  const Colour colour = colour_of(number, array_.summary.drawable.value_or(Interval()));
  const float base = y_of(0);
  const float tip = y_of(number);
  bar.top = std::min(std::min(tip, base), plot_.bottom - 2);
  bar.bottom = std::max(std::max(tip, base), bar.top + 2);
  if (std::isinf(number)) {
    // An infinity ends in an arrow at the edge of the axis.
    const float size = std::clamp(bar.width(), 4.0F, 14.0F);
    const Vec2 towards(0, number > 0 ? -1 : 1);
    const Vec2 end(bar.centre().x, number > 0 ? plot_.top : plot_.bottom);
    draw::line({end.x, base}, end - towards * size * 0.7F, colour, size / 3);
    return draw::arrowhead(end, towards, size, colour);
  }
  // Narrow bars fade to the dots at their tips, which is what a density image has.
  const float solid = glm::smoothstep(0.8F, 4.0F, cell_width());
  draw::fill(bar, with_alpha(colour, solid), 3);
  if (solid < 1)
    draw::fill(Rect::around({bar.centre().x, tip}, 3, 3),
               with_alpha(mix(colour, theme::selection, 0.15F), 1 - solid * solid));
}

void Bars::draw_label(int index, Marks marks) const {
  Rect box = column(index);
  if (marks.lit) draw::fill(box, with_alpha(theme::selection, 0.1F), theme::cell_radius);
  box.top = plot_.bottom + labelled_ * value_gap;
  box.bottom = box.top + std::max(labelled_ * value_height, 4.0F);
  const Value& value = *array_.cells.at(index);
  const bool unwritten = info_.is_unwritten(value);
  draw::fill(box,
             with_alpha(marks.lit   ? theme::raised
                        : unwritten ? theme::panel
                                    : theme::control,
                        labelled_),
             theme::cell_radius);
  if (marks.read || marks.written) {
    const float inset = box.width() > 20 ? 4 : 0;
    draw::fill({box.left + inset, box.bottom - 3, box.right - inset, box.bottom - 1},
               marks.written ? theme::write : theme::read);
  }
  if (!shows_numbers()) return;
  const bool selected = frame_.is_selected({array_.cells.buffer, index});
  labels_.write({box.left, box.top, box.right, box.bottom - 2}, value,
                unwritten ? theme::faint : theme::text);
  if (cell_width() < 24) return;
  const int per_block = frame_.timeline.cells_per_block(frame_.step, array_.cells.buffer);
  std::string number = std::to_string(per_block > 0 ? index % per_block : index);
  const auto room =
      static_cast<std::size_t>((cell_width() - 4) / draw::text_width(Font::tiny, "0"));
  // All are shortened alike, so that the row reads evenly.
  if (std::to_string(per_block > 0 ? per_block - 1 : array_.cells.end() - 1).size() > room &&
      number.size() >= room)
    number = "…" + number.substr(number.size() - std::min<std::size_t>(room - 1, 3));
  draw::text({box.centre().x, area_.bottom - axis_height / 2 + 2}, Font::tiny,
             selected ? theme::selection : theme::muted, number, Align::centre);
}

void Bars::draw_cells(const ActivityQuery::Answer* activity) const {
  const Cells& cells = array_.cells;
  if (activity != nullptr && activity->buffer != cells.buffer) activity = nullptr;
  const draw::Clip clip(area_.inset(0, -4));
  std::vector<Marks> marks(cells.values.size());
  for (const Touch& touch :
       activity != nullptr ? std::span(activity->touches) : std::span<const Touch>()) {
    if (cells.at(touch.index) == nullptr) continue;
    Marks& mark = marks[touch.index - cells.first];
    (touch.writes ? mark.written : mark.read) = true;
    mark.lit = mark.lit || frame_.is_highlighted(touch);
  }
  const Field& field = info_.type.fields[array_.field];
  const int per_block = frame_.timeline.cells_per_block(frame_.step, cells.buffer);
  std::vector<std::pair<double, double>> moving;
  for (int index = cells.first; index < cells.end(); ++index) {
    if (cell_width() * static_cast<float>(per_block) > 32 && index > 0 && index % per_block == 0)
      draw::rule_left_of({x_of(index), plot_.top, 0, area_.bottom}, theme::faint);
    draw_label(index, marks[index - cells.first]);
    if (info_.is_unwritten(*cells.at(index))) continue;
    const double number = cells.at(index)->number(field);
    if (activity == nullptr || frame_.blend == 1 || !activity->motions.contains(index)) {
      draw_bar(index, number);
      continue;
    }
    const ActivityQuery::Motion& motion = activity->motions.at(index);
    const double from = std::clamp(motion.from, first_ - count_ / 2, first_ + 1.5 * count_);
    moving.emplace_back(
        std::lerp(from, index, frame_.blend),
        motion.before ? std::lerp(motion.before->number(field), number, frame_.blend) : number);
  }
  // The short ones go in front, so that none is hidden as two pass each other.
  std::ranges::sort(moving, std::greater{}, [](const auto& bar) {
    return std::isnan(bar.second) ? 0 : std::abs(bar.second);
  });
  for (const auto& [place, number] : moving) draw_bar(place, number);
}

void Bars::draw_selection() const {
  const draw::Clip clip(area_.inset(-4, -8));
  for (const CellId cell : frame_.link ? frame_.link->cells : std::vector<CellId>()) {
    if (cell.buffer != array_.cells.buffer) continue;
    Rect box = column(cell.index).inset(-3, 0);
    const Value* value = array_.cells.at(cell.index);
    if (value != nullptr && !info_.is_unwritten(*value)) {
      const double number = value->number(info_.type.fields[array_.field]);
      if (!std::isnan(number)) box.top = std::min(y_of(number), y_of(0)) - 4;
    }
    box.bottom = area_.bottom - axis_height + 3;
    draw::outline(box, frame_.selection_colour(), theme::radius, cell_width() > 4 ? 2 : 1);
  }
  for (const Finding* finding : frame_.findings_here()) {
    const std::optional<CellId> cell = marked_cell(*finding, frame_.timeline);
    if (!cell || cell->buffer != array_.cells.buffer) continue;
    const Rect box = column(cell->index);
    mark_if_has_finding(frame_, *cell,
                        {box.left, shows_numbers() ? plot_.bottom + value_gap : box.top + 4,
                         box.right, area_.bottom - axis_height});
  }
}

void Bars::handle_pointer(const ui::Pointer& pointer, const ActivityQuery::Answer* activity) const {
  const std::optional<int> index =
      pointer.hovered && !pointer.dragging ? cell_at(pointer.at.x) : std::nullopt;
  if (!index) return;
  const CellId cell{array_.cells.buffer, *index};
  if (pointer.clicked) frame_.select(cell);
  if (activity != nullptr && activity->buffer == cell.buffer)
    frame_.point_at(*index, activity->touches);
  const Value* value = array_.cells.at(*index);
  if (cell_width() > 40 && value != nullptr && info_.text(*value).size() < 4) return;
  ui::tooltip(frame_.run_info.cell_name(frame_.step, cell) +
              (value != nullptr ? " = " + info_.text(*value) : ""));
}

}  // namespace warpwalk
