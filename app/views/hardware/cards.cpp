// What the hardware view's cards have in common.
#include "app/views/hardware/cards.hpp"

#include <fmt/core.h>

#include <array>

namespace warpwalk::hardware {

Colour resource_colour(Resource resource) {
  const std::array colours = {theme::good, theme::number, theme::read, theme::keyword};
  return colours[static_cast<int>(resource)];
}

std::string percent(double share) { return fmt::format("{:.3g}%", 100 * share); }

Rect begin_card(Rect box, std::string_view title, std::string_view note) {
  draw::fill(box, theme::panel, theme::radius);
  draw::outline(box, theme::rule, theme::radius);
  box = box.inset(14, 9);
  Rect heading = box.cut_top(22);
  heading.left = draw::text_in(heading, Font::strong, theme::text, title) + 10;
  if (draw::text_width(Font::label, note) <= heading.width())
    draw::text_in(heading, Font::label, theme::muted, note, Align::right);
  return box;
}

void write_below(Rect& area, Colour colour, std::string_view text) {
  constexpr float line_height = 17;
  Rect box = area.cut_bottom(
      line_height * static_cast<float>(draw::wrap(Font::label, text, area.width()).size()));
  draw::paragraph(box, Font::label, colour, text, line_height);
}

}  // namespace warpwalk::hardware
