// Lists the instructions, and highlights those that the current line executed.
#include "app/panels/ptx_panel.hpp"

#include <algorithm>
#include <cmath>

#include "app/views/warp/moves.hpp"

namespace warpwalk {
namespace {

constexpr float instruction_height = 17;

/// The opcode has the colour of what it does.
void draw_instruction(Rect box, std::string_view text, float strength) {
  text = trim(text);
  const auto faded = [&](Colour colour) { return mix(theme::panel, colour, strength); };
  if (text.ends_with(':')) {
    draw::text_in(box, Font::tiny, faded(theme::muted), text);
    return;
  }
  box.cut_left(8);
  for (bool is_opcode = true; !text.empty();) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t"));
    text = trim(text.substr(word.size()));
    const auto starts = [&](auto... prefixes) { return (word.starts_with(prefixes) || ...); };
    const bool in_memory = !starts("ld.param", "st.param", "ld.local", "st.local");
    const Colour colour = starts("@", "bra", "bar", "call", "ret", "shfl", "vote") ? theme::keyword
                          : !is_opcode                                ? theme::secondary
                          : in_memory && starts("ld.")                ? theme::read
                          : in_memory && starts("st.", "atom", "red") ? theme::write
                                                                      : theme::text;
    is_opcode = is_opcode && starts("@");
    box.left =
        draw::text_in(box, Font::tiny, faded(colour), word) + draw::text_width(Font::tiny, " ");
  }
}

}  // namespace

void PtxPanel::load(const WarpPosition& at, double visible) {
  const int row = std::clamp(at.current() != nullptr ? at.row : at.step_rows.first, 0,
                             at.lines->all_rows().end - 1);
  if (lines_ == at.lines && row_ == row) return;
  lines_ = at.lines;
  row_ = row;
  text_ = lines_->ptx(row);
  const auto first = static_cast<double>(
      std::ranges::find(text_, true, &WarpLines::PtxLine::is_executed) - text_.begin());
  const auto count =
      static_cast<double>(std::ranges::count(text_, true, &WarpLines::PtxLine::is_executed));
  if (first < scroll_ + 1 || first + count > scroll_ + visible - 1)
    scroll_ = first - std::max(std::round((visible - count) / 3), 1.0);
}

void PtxPanel::draw(Frame& frame, Rect area) {
  const ui::Scope scope("ptx");
  ui::Header header(area, "PTX", theme::panel_padding);
  if (header.chip("Close", false, "Hides the PTX (A).")) frame.state.shows_ptx = false;
  const WarpPosition at = warp_position(frame);
  if (!at || at.lines->rows.empty()) {
    area = area.inset(theme::panel_padding, 0);
    return draw::paragraph(area, Font::label, theme::muted, at.why_none);
  }
  const double visible = (area.height() - 6) / instruction_height;
  load(at, visible);
  header.note(lines_->functions[lines_->rows[row_].function]);
  ui::scroll(area, scroll_, static_cast<double>(text_.size()), visible, 3);
  const draw::Clip clip(area);
  const ui::Pointer pointer = ui::area("text", area);
  for (auto index = static_cast<int>(scroll_);
       index < std::ssize(text_) && index < scroll_ + visible; ++index) {
    const WarpLines::PtxLine& line = text_[index];
    const float top =
        area.top + std::round(static_cast<float>(index - scroll_) * instruction_height);
    Rect box{area.left + 1, top, area.right - 12, top + instruction_height};
    const bool is_executed = line.is_executed && at.current() != nullptr;
    if (is_executed) {
      draw::fill(box, with_alpha(theme::write, 0.14F));
      draw::fill(Rect(box).cut_left(3), theme::write);
    } else if (frame.pointed.line == line.place ||
               std::ranges::count(frame.pointed.lines_of_cell, line.place) > 0) {
      draw::fill(box, with_alpha(theme::secondary, 0.14F));
    }
    if (pointer.hovered && box.contains(pointer.at) && line.place.line > 0) {
      frame.pointing.lines_of_cell = {line.place};
      if (pointer.clicked) move_by_line(frame.state, {LineMove::Kind::place, 1, {line.place}});
    }
    const Rect number = box.cut_left(40);
    if (line.place.line > 0 && (index == 0 || text_[index - 1].place != line.place))
      draw::text_in(number.inset(4, 0), Font::tiny, is_executed ? theme::write : theme::faint,
                    std::to_string(line.place.line), Align::right);
    draw_instruction(box, line.text, is_executed || at.current() == nullptr ? 1 : 0.7F);
  }
}

}  // namespace warpwalk
