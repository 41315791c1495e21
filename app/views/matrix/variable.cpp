// Looks a variable up in the lines of each warp, and draws it in the shape of the block.
#include "app/views/matrix/variable.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/views/marks.hpp"
#include "app/views/matrix/cells.hpp"
#include "app/worker/queries/warp.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// The texts of all threads, rounded to fit. Empty if a whole number would not.
std::vector<std::string> fitting_texts(const std::vector<std::string>& values, int room) {
  std::vector<std::string> texts;
  for (const std::string& value : values) {
    const std::optional<double> number = parse_number(value);
    const bool may_round = number && (room >= 5 || (room >= 3 && *number != std::trunc(*number)));
    texts.push_back(std::ssize(value) > room && may_round ? format_short(*number, room) : value);
    if (std::ssize(texts.back()) > room) return {};
  }
  return texts;
}

Interval range_of_texts(const std::vector<std::string>& values) {
  Interval range{INFINITY, -INFINITY};
  for (const std::string& value : values) {
    if (const double number = parse_number(value).value_or(NAN); std::isfinite(number))
      range = {std::min(range.low, number), std::max(range.high, number)};
  }
  return range;
}

}  // namespace

void BlockVariable::update(Frame& frame, std::int64_t block, bool is_wanted, bool takes_any) {
  const bool covers =
      timeline_ == frame.run_info.timeline && asked_.block == block && !lines_.warps.empty() &&
      std::ranges::all_of(lines_.warps,
                          [&](const auto& lines) { return lines->covers(frame.step); });
  if (!is_wanted || !why_no_lines(frame.run_info, frame.step).empty()) {
    name_.clear();
    return;
  }
  if (!covers) {
    timeline_ = frame.run_info.timeline;
    asked_ = {frame.step, block};
    const Reply<BlockLinesQuery> reply = frame.session.ask_exactly(asked_);
    rows_.clear();
    values_.clear();
    lines_.warps.clear();
    // The pane keeps its name and its place while the next block is followed.
    if (!reply) return;
    lines_ = *reply;
  }
  const std::optional<WarpLine> line = frame.session.position().line;
  warp_at_line_ = line && line->block == block ? line->warp : -1;
  std::vector<int> rows;
  for (const auto& lines : lines_.warps) {
    rows.push_back(!line
                       ? lines->rows_of(frame.step).end - 1
                       : row_at(*lines, frame.step, lines->warp == warp_at_line_ ? line->line : 0));
  }
  is_chosen_ = takes_any || !frame.state.variable.empty();
  std::string name = frame.state.variable.empty() ? lines_.stored_variable : frame.state.variable;
  if (name.empty() && takes_any && !names_.empty()) name = names_.back();
  if (rows == rows_ && name == name_) return;
  rows_ = std::move(rows);
  name_ = name;
  read_values();
  if (name_.empty() && takes_any && !names_.empty()) {
    name_ = names_.back();
    read_values();
  }
  has_values_ = !std::ranges::all_of(values_, &std::string::empty);
}

void BlockVariable::read_values() {
  names_.clear();
  values_.assign(rows_.size() * warp_size, "");
  for (std::size_t warp = 0; warp < rows_.size(); ++warp) {
    if (rows_[warp] < 0) continue;
    for (const LaneVariable& variable : lines_.warps[warp]->variables(rows_[warp])) {
      if (!variable.is_declared) continue;
      if (std::ranges::count(names_, variable.name) == 0) names_.push_back(variable.name);
      if (variable.name == name_) std::ranges::copy(variable.values, &values_[warp * warp_size]);
    }
  }
}

std::string BlockVariable::arithmetic(int thread) const {
  const int warp = thread / warp_size;
  if (name_.empty() || warp >= std::ssize(rows_) || rows_[warp] < 0) return "";
  const auto last = lines_.warps[warp]->history(rows_[warp], name_, thread % warp_size, 1);
  return last.empty() ? "" : last.front().text();
}

void BlockVariable::draw_title(Frame& frame, Rect box) const {
  box.bottom -= 4;
  if (ui::shows_controls() && !names_.empty()) {
    const float width = std::min(draw::text_width(Font::control, name_) + 46, box.width());
    if (const auto picked = ui::combo("variable", box.cut_left(width), name_, names_))
      frame.state.variable = names_[*picked];
    ui::explain("The variable to show for each thread of the block.");
    box.left += 6;
  } else {
    box.left = draw::text_in(box, Font::code, theme::write, name_) + 8;
  }
  for (const char* words : {"one for each thread", "each thread"}) {
    if (draw::text_width(Font::label, words) > box.width()) continue;
    draw::text_in(box, Font::label, theme::muted, words);
    break;
  }
}

Rect BlockVariable::draw(Frame& frame, Rect slot, Camera& camera) const {
  const Extent block = frame.stage()->block;
  const auto count = static_cast<int>(block.count());
  const int columns = static_cast<int>(block.x) < count ? static_cast<int>(block.x)
                                                        : std::min(count, count > 64 ? 16 : 8);
  MatrixPane pane{{-1, count, columns}};
  pane.place(slot, camera);
  draw_title(frame, pane.title);
  const ui::Pointer pointer = ui::area("threads", pane.port);
  const std::optional<int> hovered = steer_matrix_pane(pane, pointer, camera);
  const draw::Clip clip(pane.port.inset(-2, -2));
  const Vec2 cell = pane.cell_size();
  const auto room = [&](Font font, float margin) {
    return cell.y < 13 ? 0 : static_cast<int>((cell.x - margin) / draw::text_width(font, "0"));
  };
  std::vector<std::string> texts = fitting_texts(values_, room(Font::code, 5));
  const Font font = texts.empty() ? Font::tiny : Font::code;
  if (texts.empty()) texts = fitting_texts(values_, room(Font::tiny, 2));
  const Interval range = range_of_texts(values_);
  for (int thread = 0; thread < count; ++thread) {
    const bool has_value = thread < std::ssize(values_) && !values_[thread].empty();
    const bool is_chosen = thread == frame.state.threads.thread;
    const bool is_waiting = warp_at_line_ >= 0 && thread / warp_size != warp_at_line_;
    // With no room for numbers, the strength of the colour shows them.
    const float strength =
        texts.empty() && has_value
            ? 0.15F + 0.85F * share_of(parse_number(values_[thread]).value_or(0), range)
            : 0.16F;
    const Rect box = inside_of_cell(pane, {thread % columns, thread / columns});
    const Colour colour = !has_value ? theme::control
                          : is_chosen
                              ? theme::write
                              : mix(theme::panel, theme::write, strength * (is_waiting ? 0.4F : 1));
    draw::fill(box, colour, cell.y >= 18 ? 3 : 0);
    if (has_value && !texts.empty())
      draw::text(
          box.centre(), font,
          is_chosen ? theme::ink_on(colour) : with_alpha(theme::write, is_waiting ? 0.5F : 1),
          texts[thread], Align::centre);
    if (is_chosen) draw::outline(box.inset(-1, -1), theme::selection, theme::cell_radius, 2);
  }
  if (hovered && *hovered < std::ssize(values_)) {
    ui::tooltip(fmt::format("Thread {}: {} {}", *hovered, name_,
                            values_[*hovered].empty() ? "has no value" : "= " + values_[*hovered]));
    if (pointer.clicked) {
      frame.state.threads = {asked_.block, *hovered / warp_size, *hovered};
      frame.state.variable = name_;
      frame.state.tab = InspectorTab::thread;
    }
  }
  return pane.grid.within(pane.port);
}

}  // namespace warpwalk
