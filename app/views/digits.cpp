// The digits view: each key as a column of digits, with this pass's digit highlighted.
#include <fmt/core.h>

#include <cmath>

#include "gpu/model/digit.hpp"

#include "app/views/marks.hpp"
#include "app/views/view.hpp"

namespace warpwalk {
namespace {

constexpr int digits_user = 3;

/// The key's bits, recoded so that they sort as an unsigned number in the key's order.
unsigned sorting_bits(const Value& key, Scalar scalar) {
  constexpr unsigned sign = 1U << 31;
  const auto bits = key.as<unsigned>();
  if (scalar != Scalar::f32) return scalar == Scalar::i32 ? bits ^ sign : bits;
  if (std::isnan(key.as<float>())) return ~0U;
  return bits > sign ? ~bits : bits | sign;
}

std::vector<Digit> passes_of(const Timeline& timeline) {
  std::vector<Digit> passes;
  for (const Stage& stage : timeline.stages) {
    if (digit_of(stage).bits > 0 &&
        (passes.empty() || passes.back().shift != digit_of(stage).shift))
      passes.push_back(digit_of(stage));
  }
  return passes;
}

/// From the highest digit down. If not all fit, those around the current one.
std::vector<Digit> rows_to_show(const Frame& frame, int most) {
  const std::vector<Digit> rows = passes_of(frame.timeline);
  const int shift = frame.step > 0 ? digit_of(*frame.stage()).shift : 0;
  const auto present =
      static_cast<int>(std::ranges::lower_bound(rows, shift, {}, &Digit::shift) - rows.begin());
  const int count = std::min(static_cast<int>(rows.size()), most);
  const auto first =
      rows.begin() + std::clamp(present - count / 2, 0, static_cast<int>(rows.size()) - count);
  return {std::make_reverse_iterator(first + count), std::make_reverse_iterator(first)};
}

struct DigitRows {
  std::vector<Digit> digits;
  Digit present;
  float height;
};

void draw_key(const Frame& frame, Rect column, const DigitRows& rows, const Value& key,
              Interval range, const CellLabels& labels) {
  const BufferInfo& info = frame.timeline.primary_buffer();
  const unsigned bits = sorting_bits(key, info.type.fields[0].scalar);
  const Rect label = column.cut_bottom(26);
  const Colour colour = colour_of(key.number(info.type.fields[0]), range);
  draw::fill(label, colour, theme::cell_radius);
  labels.write(label, key, theme::ink_on(colour));
  for (const Digit digit : rows.digits) {
    const Rect box = column.cut_top(rows.height).inset(0, 1);
    const unsigned most = (1U << digit.bits) - 1;
    const unsigned value = bits >> digit.shift & most;
    const float share = static_cast<float>(value) / static_cast<float>(most);
    const bool lit = rows.present.bits > 0 && digit.shift == rows.present.shift;
    const Colour fill =
        lit ? mix(theme::raised, theme::text, share) : mix(theme::panel, theme::raised, share);
    draw::fill(box, fill, 3);
    const std::string text = std::to_string(value);
    const Font font = box.height() < 16 ? Font::tiny : Font::code;
    if (draw::text_width(font, std::to_string(most)) + 1 <= box.width())
      draw::text(box.centre(), font, lit ? theme::ink_on(fill) : theme::secondary, text,
                 Align::centre);
  }
}

class DigitsView final : public View {
 public:
  static float wanted_height(const Timeline& timeline);

  ViewSize size(const Frame& frame, Rect area) const override {
    return {.fixed = std::min(wanted_height(frame.timeline), area.height() * 0.36F)};
  }
  Gutters gutters(const Frame& /*frame*/) const override { return {92}; }
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  VisibleRange visible_;
};

float DigitsView::wanted_height(const Timeline& timeline) {
  return theme::header_height + 40 + 23 * static_cast<float>(passes_of(timeline).size());
}

void DigitsView::draw(Frame& frame, Rect area, Gutters gutters) {
  ui::Header header(area, "Digits", theme::view_padding);
  const Rect cells{area.left + gutters.left, area.top - 4, area.right - gutters.right,
                   area.bottom - 10};
  const int length = frame.timeline.primary_length();
  const ui::Pointer pointer = ui::area("digits", cells);
  const Zoom zoom = visible_.follow(frame, pointer, cells, length);
  const std::string& name = frame.timeline.primary_buffer().name;
  const auto keys = frame.session.ask(
      ArrayQuery{name, 0, zoom, 1, 1, static_cast<int>(cells.width())}, digits_user);
  const auto activity =
      frame.session.ask(ActivityQuery{name, zoom, frame.state.playback.direction()}, digits_user);
  const bool as_is = frame.timeline.primary_buffer().type.fields[0].scalar == Scalar::u32;
  header.note(fmt::format("{} · only the digits that differ{}",
                          VisibleRange::describe(zoom, length, "keys"),
                          as_is ? "" : ", of bits recoded to sort as unsigned"));
  if (!keys) return;

  const float room = cells.height() - 32;
  DigitRows rows{rows_to_show(frame, std::max(static_cast<int>(room / 15), 1)),
                 frame.step > 0 ? digit_of(*frame.stage()) : Digit()};
  rows.height = std::floor(
      std::min(room / static_cast<float>(std::max<std::size_t>(rows.digits.size(), 1)), 30.0F));
  const float top = cells.bottom - 32 - rows.height * static_cast<float>(rows.digits.size());
  Rect labels{area.left + 12, top, area.right - 12, cells.bottom};
  for (const Digit digit : rows.digits) {
    const Rect row = labels.cut_top(rows.height);
    const bool lit = rows.present.bits > 0 && digit.shift == rows.present.shift;
    if (lit) draw::fill(row, theme::band, theme::cell_radius);
    const std::string text =
        digit.bits == 1
            ? fmt::format("bit {}", digit.shift)
            : fmt::format("bits {}–{}", digit.shift, std::min(digit.shift + digit.bits, 32) - 1);
    draw::text({cells.left - 10, row.centre().y}, lit ? Font::strong : Font::axis,
               lit ? theme::read : theme::muted, text, Align::right);
  }
  draw::text({cells.left - 10, cells.bottom - 13}, Font::axis, theme::muted, "key", Align::right);

  const draw::Clip clip(cells.inset(-4, -4));
  const Zoom shown = keys.query->zoom;
  const auto column_at = [&](double index) {
    const Rect whole{cells.across((index / length - shown.begin) / shown.width), top,
                     cells.across(((index + 1) / length - shown.begin) / shown.width),
                     cells.bottom};
    return whole.inset(
        std::max(std::clamp(whole.width() * 0.1F, 0.5F, 7.0F), whole.width() / 2 - 40), 0);
  };
  const CellLabels key_labels(frame.timeline.primary_buffer(), keys->cells.values, 0,
                              column_at(keys->cells.first).width());
  for (int index = keys->cells.first; index < keys->cells.end(); ++index) {
    const bool moves = activity && activity->motions.contains(index);
    const Rect column =
        column_at(moves ? std::lerp(activity->motions.at(index).from, index, frame.blend) : index);
    draw_key(frame, column, rows, *keys->cells.at(index),
             keys->summary.drawable.value_or(Interval()), key_labels);
    if (frame.is_selected({frame.timeline.primary, index}))
      draw::outline(column.inset(-2, -2), theme::selection, theme::radius, 2);
    mark_if_has_finding(frame, {frame.timeline.primary, index}, column);
    if (!pointer.hovered || !column.contains(pointer.at)) continue;
    if (pointer.clicked) frame.select({frame.timeline.primary, index});
    if (activity) frame.point_at(index, activity->touches);
  }
}

bool digits_applies(const RunInfo& run) {
  return run.timeline->primary_buffer().type.size == 4 && run.timeline->primary_length() > 0 &&
         !passes_of(*run.timeline).empty();
}

}  // namespace

ViewType digits_view() { return {"digits", "Digits", make_view<DigitsView>, digits_applies}; }

}  // namespace warpwalk
