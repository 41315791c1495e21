// Colours and writes values, and labels axes.
#include "app/views/marks.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

std::string tick_label(std::int64_t index, std::int64_t step) {
  constexpr std::int64_t kilo = 1024;
  if (index > 0 && step % (kilo * kilo) == 0) return fmt::format("{}M", index / kilo / kilo);
  if (index > 0 && step % kilo == 0) return format_count(index / kilo) + "k";
  return format_count(index);
}

}  // namespace

float share_of(double number, Interval range) {
  return range.extent() > 0
             ? static_cast<float>(std::clamp((number - range.low) / range.extent(), 0.0, 1.0))
             : 0.5F;
}

Colour colour_of(double number, Interval range) {
  if (!std::isfinite(number)) return not_finite_colour(number);
  return value_colour(range.extent() == 0 && number == 0 ? 0 : share_of(number, range));
}

std::string cell_text(const BufferInfo& info, const Value& value, int field, int characters) {
  if (info.is_unwritten(value)) return "–";
  if (const auto word = info.word(value))
    return info.is_text() ? *word
                          : word->substr(0, std::ssize(*word) > characters ? 1 : characters);
  const std::string exact = value.text(info.type.fields[field]);
  return std::ssize(exact) <= characters
             ? exact
             : format_short(value.number(info.type.fields[field]), characters);
}

CellLabels::CellLabels(const BufferInfo& info, std::span<const Value> values, int field,
                       float width, Font largest)
    : info_(&info), field_(field) {
  // A number is never rounded to fewer characters than this, unless it is a fraction.
  constexpr int readable = 5;
  constexpr int least_for_fraction = 3;
  for (const Font font : {Font::value, Font::code, Font::tiny}) {
    if (font > largest) continue;
    const int room = std::min(static_cast<int>((width - (width > 48           ? 8
                                                         : font == Font::tiny ? 2
                                                                              : 5)) /
                                               draw::text_width(font, "0")),
                              10);
    const auto fits = [&](const Value& value) {
      if (info.is_unwritten(value) || (info.word(value) && !info.is_text())) return true;
      const double number = value.number(info.type.fields[field]);
      const bool may_round =
          room >= readable ||
          (font == Font::tiny && room >= least_for_fraction && number != std::trunc(number));
      return std::ssize(cell_text(info, value, field, may_round ? room : 20)) <= room;
    };
    if (room < 1 || !std::ranges::all_of(values, fits)) continue;
    font_ = font;
    characters_ = room;
    return;
  }
}

void CellLabels::write(Rect box, const Value& value, Colour colour) const {
  if (are_shown())
    draw::text(box.centre(), font_, colour, cell_text(*info_, value, field_, characters_),
               Align::centre);
}

std::string_view fitting_title(std::string_view title, float width) {
  while (draw::text_width(Font::label, title) > width && !title.empty()) {
    do {
      title.remove_prefix(std::min(title.find(' '), title.size() - 1) + 1);
    } while (title.starts_with("of ") || title.starts_with("into ") || title.starts_with("the "));
  }
  return title;
}

void mark_if_has_finding(const Frame& frame, CellId cell, Rect box) {
  if (!frame.has_finding(cell)) return;
  draw::outline(box.inset(-2, -2), theme::finding, theme::radius, 2.5F);
  draw::dot({box.right, box.top - 2}, 8, theme::canvas);
  draw::warning({box.right, box.top - 3}, 11);
}

void draw_index_axis(Rect box, double first, double count, int length) {
  const double label_width = draw::text_width(Font::axis, format_count(length)) + 44;
  const double least = std::max(count * label_width / std::max(box.width(), 1.0F), 1.0);
  const bool binary = std::has_single_bit(static_cast<unsigned>(length));
  const auto step = static_cast<std::int64_t>(binary ? std::exp2(std::ceil(std::log2(least)))
                                                     : round_step(least));
  for (auto index = (static_cast<std::int64_t>(std::ceil(first)) + step - 1) / step * step;
       index <= length && static_cast<double>(index) <= first + count; index += step) {
    const float x = box.across((static_cast<double>(index) - first) / count);
    const std::string label = tick_label(index, step);
    const float half = draw::text_width(Font::axis, label) / 2;
    draw::rule_left_of({std::min(x, box.right - 1), box.top, x, box.top + 4}, theme::faint);
    draw::text({std::max(std::min(x, box.right - half), box.left + half), box.top + 14}, Font::axis,
               theme::muted, label, Align::centre);
  }
}

void apply_mouse(Zoom& zoom, const ui::Pointer& pointer, Rect box, double cells, bool pans) {
  if (pointer.wheel != 0)
    zoom.scale(std::pow(0.72, pointer.wheel), std::clamp(box.share_at(pointer.at.x), 0.0, 1.0),
               cells);
  if (pans && pointer.moved.x != 0) zoom.pan(-pointer.moved.x / box.width());
}

void apply_mouse(Camera& camera, const ui::Pointer& pointer, Rect box, bool flat) {
  if (pointer.wheel != 0)
    camera.magnify(std::pow(1.2F, pointer.wheel), (pointer.at - box.centre()) / box.height());
  if (flat || pointer.secondary) {
    camera.pan += pointer.moved / box.height();
  } else {
    camera.orbit(pointer.moved * 0.008F);
  }
}

Zoom VisibleRange::follow(Frame& frame, const ui::Pointer& pointer, Rect box, double columns) {
  constexpr double few = 32;
  const double most = box.width() / 6;
  Zoom zoom = frame.state.zoom;
  if (zoom.width * columns > std::max(most, few)) {
    // A short buffer has a cell for each block, which stands for that block's first columns.
    if (frame.selected) {
      const int length = frame.timeline.length(frame.step, frame.selected->buffer);
      focus_ = frame.selected->index / (length > columns / 4 ? columns : length);
    }
    zoom = {std::floor(std::clamp(focus_, zoom.begin, zoom.end()) * columns / few) * few / columns,
            few / columns};
    zoom.pan(0);
  }
  Zoom steered = zoom;
  apply_mouse(steered, pointer, box, columns);
  if (steered != zoom && steered.width * columns <= most) frame.state.zoom = zoom = steered;
  return zoom;
}

std::string VisibleRange::describe(Zoom zoom, double columns, std::string_view noun) {
  if (zoom.is_whole()) return std::string(noun);
  return fmt::format("{} {} to {} of {}", noun, format_count(std::llround(zoom.begin * columns)),
                     format_count(std::llround(zoom.end() * columns) - 1),
                     format_count(std::llround(columns)));
}

void choose_buffer(Frame& frame, Rect box, int shown) {
  std::vector<std::string> names = {"Follow the writes"};
  for (const BufferInfo& info : frame.timeline.buffers) names.push_back(info.name);
  const bool follows = frame.timeline.find(frame.state.buffer) < 0;
  const std::string label = frame.run_info.buffer(shown).name + (follows ? " (auto)" : "");
  if (const std::optional<int> picked = ui::combo("buffer", box, label, names)) {
    frame.state.buffer = *picked > 0 ? names[*picked] : "";
    frame.state.field = 0;
  }
  ui::explain("The buffer to show. Left to itself, it is the one that each step writes.");
}

void choose_field(Frame& frame, Rect box, int buffer) {
  const CellType& type = frame.run_info.buffer(buffer).type;
  std::vector<std::string> names;
  for (const Field& field : type.fields) names.emplace_back(field.name);
  const std::string& shown = names[frame.state.field < type.field_count() ? frame.state.field : 0];
  frame.state.field = ui::combo("field", box, shown, names).value_or(frame.state.field);
}

}  // namespace warpwalk
