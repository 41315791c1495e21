// Breaks the output into rows once, and keeps the current step's last row in view.
#include "app/panels/output_list.hpp"

#include <algorithm>
#include <cmath>

#include "app/ui/widgets.hpp"

namespace warpwalk {
namespace {

constexpr float output_row_height = 18;

/// The bytes of the first row of `text`, with its line break. A long line breaks after a space.
std::size_t row_length(std::string_view text, int columns) {
  std::size_t after_space = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n') return at + 1;
    // A UTF-8 continuation byte takes no column, but a row of nothing else must end too.
    if (((text[at] & 0xC0) != 0x80 && columns-- == 0) || at == 1024)
      return text[at] == ' ' ? at + 1 : after_space > 0 ? after_space : at;
    if (text[at] == ' ') after_space = at + 1;
  }
  return text.size();
}

/// Without control characters and a terminal's colour codes.
std::string printable_row(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\033[")) {
      at = std::min(text.find_first_not_of("0123456789;", at + 2), text.size());
    } else {
      shown += static_cast<unsigned char>(text[at]) < ' ' ? ' ' : text[at];
    }
  }
  shown.erase(shown.find_last_not_of(' ') + 1);
  return shown;
}

void draw_divider(Rect row) {
  constexpr const char* text = "still to come";
  const float half = draw::text_width(Font::axis, text) / 2 + 8;
  draw::text(row.centre(), Font::axis, theme::muted, text, Align::centre);
  draw::rule_above({row.left, row.centre().y, row.centre().x - half, 0}, theme::raised);
  draw::rule_above({row.centre().x + half, row.centre().y, row.right, 0}, theme::raised);
}

}  // namespace

void OutputList::wrap(int columns) {
  if (std::exchange(columns_, columns) == columns) return;
  rows_.clear();
  step_in_sight_ = -1;
  for (const ProgramInfo::Output& piece : *output_) {
    for (std::string_view rest = piece.text; !rest.empty();) {
      rows_.push_back({rest.substr(0, row_length(rest, columns)), piece.step, piece.is_error});
      rest.remove_prefix(rows_.back().text.size());
    }
  }
}

std::optional<int> OutputList::draw(Rect box, int step, bool hides_future) {
  draw::fill(box, theme::canvas, theme::radius);
  draw::outline(box, theme::rule, theme::radius);
  Rect area = box.inset(9, 7);
  wrap(std::max(static_cast<int>(area.width() / draw::text_width(Font::tiny, "0")), 4));
  if (rows_.empty())
    draw::text_in(area.cut_top(output_row_height), Font::label, theme::muted,
                  hides_future ? "" : "Nothing is printed.");
  const auto past = std::ranges::upper_bound(rows_, step, {}, &Row::step) - rows_.begin();
  const bool has_future = past < std::ssize(rows_) && !hides_future;
  const auto total = has_future ? std::ssize(rows_) + 1 : past;
  const double visible = std::max(std::floor(area.height() / output_row_height), 1.0F);
  if (std::exchange(step_in_sight_, step) != step)
    first_row_ = static_cast<double>(past) + (has_future ? 2 : 0) - visible;
  ui::scroll(box, first_row_, static_cast<double>(total), visible, 3);
  const ui::Pointer pointer = ui::area("lines", area);
  const draw::Clip clip(box);
  std::optional<int> clicked;
  for (auto index = static_cast<std::ptrdiff_t>(first_row_);
       index < total && area.height() >= output_row_height; ++index) {
    const Rect line = area.cut_top(output_row_height);
    if (index == past) {
      draw_divider(line);
      continue;
    }
    const Row& row = rows_[index > past ? index - 1 : index];
    draw::text(line.left_middle(), Font::tiny,
               index > past   ? theme::muted
               : row.is_error ? theme::number
                              : theme::text,
               printable_row(row.text));
    if (pointer.clicked && line.contains(pointer.at)) clicked = row.step;
  }
  return clicked;
}

}  // namespace warpwalk
