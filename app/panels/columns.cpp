// Draws headings and rows, and scrolls them.
#include "app/panels/columns.hpp"

#include <cmath>

namespace warpwalk {

Columns::Columns(Rect& area, std::vector<Heading> headings)
    : area_(area), headings_(std::move(headings)) {
  const Rect row = area_.cut_top(row_height);
  for (std::size_t column = 0; column < headings_.size(); ++column) {
    draw::text_in(cell(row, column), Font::axis, theme::muted, headings_[column].title,
                  headings_[column].align);
  }
  draw::rule_above(area_.cut_top(4));
}

Rect Columns::cell(Rect row, std::size_t column) const {
  float before = 0;
  float total = 0;
  for (std::size_t at = 0; at < headings_.size(); ++at) {
    before += at < column ? headings_[at].weight : 0;
    total += headings_[at].weight;
  }
  const float gap = column + 1 < headings_.size() ? 8 : 0;
  return {row.across(before / total), row.top,
          row.across((before + headings_[column].weight) / total) - gap, row.bottom};
}

ui::Pointer Columns::row(const std::vector<Entry>& entries, bool marked) {
  const Rect row = area_.cut_top(row_height);
  const ui::Pointer pointer =
      ui::control(std::string(headings_.back().title) + std::to_string(rows_++), row);
  if (marked || pointer.hovered)
    draw::fill(row.inset(-8, 0), marked ? theme::control : theme::band, theme::cell_radius);
  for (std::size_t column = 0; column < entries.size(); ++column) {
    const Rect box = cell(row, column);
    const Font font =
        draw::text_width(Font::code, entries[column].text) > box.width() ? Font::tiny : Font::code;
    draw::text_in(box, font, entries[column].colour, entries[column].text, headings_[column].align);
  }
  return pointer;
}

void Scroller::draw(Rect area, const std::function<void(Rect&)>& content) {
  ui::scroll(area, offset_, height_, area.height(), 48);
  const draw::Clip clip(area);
  const float top = area.top - std::round(static_cast<float>(offset_));
  Rect room{area.left + theme::panel_padding, top, area.right - theme::panel_padding, INFINITY};
  const bool focus_came_before = ui::new_focus() != nullptr;
  content(room);
  height_ = room.top - top + 10;
  if (std::exchange(to_end_, false)) offset_ = height_;
  if (const Rect* focus = focus_came_before ? nullptr : ui::new_focus())
    offset_ +=
        std::max(focus->bottom + 8 - area.bottom, 0.0F) + std::min(focus->top - 8 - area.top, 0.0F);
}

}  // namespace warpwalk
