// The inspector's thread tab at a warp's line: why one lane's variable has its value.
#include <fmt/core.h>

#include <algorithm>

#include "app/panels/inspector.hpp"
#include "app/views/warp/position.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr int most_history = 60;

/// The chosen variable. Without one, what the lane has assigned or written last.
std::optional<LaneVariable> variable_to_explain(const Frame& frame, const WarpPosition& at) {
  constexpr int most_rows_back = 200;
  const std::vector<LaneVariable> variables = at.lines->variables(at.row);
  const auto named = [&](const std::string& name) {
    const auto found = std::ranges::find(variables, name, &LaneVariable::name);
    return found != variables.end() ? std::optional(*found) : std::nullopt;
  };
  if (std::optional<LaneVariable> chosen = named(frame.state.variable)) return chosen;
  if (has_lane(at.lines->rows[at.row].writing, *at.lane)) return std::nullopt;
  for (int row = at.row; row >= std::max(at.row - most_rows_back, 0); --row) {
    if (!has_lane(at.lines->rows[row].assigning, *at.lane)) continue;
    for (const Assignment& made : at.lines->assignments(row, *at.lane)) {
      if (std::optional<LaneVariable> found = named(made.name)) return found;
    }
  }
  return std::nullopt;
}

void draw_change_buttons(Frame& frame, const WarpPosition& at, const std::string& name, Rect row) {
  const float third = (row.width() - 12) / 3;
  const auto button = [&](const char* label, const char* help) {
    const bool clicked = ui::button(label, row.cut_left(third), help);
    row.cut_left(6);
    return clicked && !frame.state.future_hidden;
  };
  const bool back = button("← Change", "Goes to the previous line that sets it in this lane.");
  const bool on = button("Change →", "Goes to the next line that sets it in this lane.");
  const bool last = button("Last change", "Goes to the last line that sets it in this lane.");
  if (!back && !on && !last) return;
  frame.state.variable = name;
  const std::vector<int> rows = at.lines->assigning_rows(at.row, name, *at.lane);
  const auto earlier = std::ranges::lower_bound(rows, at.row + (at.is_at_line ? 0 : 1));
  const auto later = std::ranges::upper_bound(rows, at.row);
  if (back ? earlier == rows.begin() : on ? later == rows.end() : rows.empty()) {
    frame.state.notice = {
        fmt::format("No {} line sets {} in lane {}.", back ? "earlier" : "later", name, *at.lane)};
    return;
  }
  go_to_row(frame.state, *at.lines, back ? earlier[-1] : on ? *later : rows.back());
}

/// A line of code's size that goes to a row when it is clicked. Returns whether it was.
bool draw_link(Frame& frame, const WarpLines& lines, Rect& area, const std::string& text, int row,
               Colour colour) {
  constexpr float row_pitch = 19;
  const std::string place = row >= 0 && lines.rows[row].place.line > 0
                                ? fmt::format("line {}", lines.rows[row].place.line)
                                : "";
  const float width = area.width() - draw::text_width(Font::axis, place) - 10;
  Rect box =
      area.cut_top(row_pitch * static_cast<float>(draw::wrap(Font::code, text, width).size()) + 2);
  const ui::Pointer pointer = row >= 0 ? ui::control(text + place, box) : ui::Pointer();
  if (pointer.hovered) {
    draw::fill(box.inset(-8, 0), theme::band, theme::cell_radius);
    frame.pointing.lines_of_cell = {lines.rows[row].place};
  }
  box.cut_top(1);
  draw::text_in(box.cut_right(area.width() - width).cut_top(row_pitch), Font::axis, theme::muted,
                place, Align::right);
  draw::paragraph(box, Font::code, colour, text, row_pitch);
  if (pointer.clicked && !frame.state.future_hidden) go_to_row(frame.state, lines, row);
  return pointer.clicked;
}

void draw_terms(Frame& frame, const WarpPosition& at, Rect& area, const char* title,
                const std::vector<Term>& terms) {
  constexpr std::size_t most_terms = 16;
  if (terms.empty()) return;
  const ui::Scope scope(title);
  draw::text_in(area.cut_top(24), Font::axis, theme::muted, title);
  for (const Term& term : std::span(terms).first(std::min(terms.size(), most_terms))) {
    const std::string text =
        fmt::format("{} = {}{}", term.name, term.value,
                    term.lane != *at.lane ? fmt::format(", of lane {}", term.lane) : "");
    if (!draw_link(frame, *at.lines, area, text, term.row,
                   term.cell ? theme::read : theme::secondary))
      continue;
    choose_lane(frame.state, *at.lines, term.lane);
    frame.state.variable = term.cell ? "" : term.name;
    if (term.cell && term.cell->buffer >= 0)
      frame.state.reveal({frame.run_info.buffer(term.cell->buffer).name, term.cell->index});
  }
  if (terms.size() > most_terms)
    draw::text_in(area.cut_top(20), Font::label, theme::muted,
                  fmt::format("and {} more", format_count(std::ssize(terms) - most_terms)));
}

void draw_assignment(Frame& frame, const WarpPosition& at, Rect& area, const Assignment& made) {
  area.cut_top(6);
  draw::text_in(area.cut_top(24), Font::strong, theme::text, "Why is it here?");
  draw_link(frame, *at.lines, area,
            made.text() != made.value ? made.text()
                                      : (made.is_argument ? "passed as " : "set to ") + made.value,
            made.row, theme::write);
  if (!made.arithmetic.empty() && made.formula != made.arithmetic)
    draw::paragraph(area, Font::code, theme::muted, fmt::format("{} = {}", made.name, made.formula),
                    19);
  if (made.decided_by.empty()) return;
  draw::text_in(area.cut_top(24), Font::axis, theme::muted, "Decided by");
  for (const Decision& decision : made.decided_by)
    draw_link(frame, *at.lines, area, decision.text(), decision.row, theme::keyword);
}

void draw_history(Frame& frame, const WarpPosition& at, Rect& area,
                  const std::vector<Assignment>& history) {
  if (history.size() < 2) return;
  area.cut_top(4);
  Columns table(area, {{"Pass", 1}, {"Line", 1}, {"Computed", 5}, {"Value", 2.2F, Align::right}});
  for (const Assignment& made : history) {
    const WarpRow* row = made.row >= 0 ? &at.lines->rows[made.row] : nullptr;
    const ui::Pointer pointer =
        table.row({{row != nullptr && row->loop >= 0 ? std::to_string(row->pass) : "–"},
                   {row != nullptr ? std::to_string(row->place.line) : "–", theme::write},
                   {made.arithmetic.empty() ? made.formula : made.arithmetic},
                   {made.value, theme::text}},
                  made.row == at.row);
    if (row == nullptr || !pointer.hovered) continue;
    frame.pointing.lines_of_cell = {row->place};
    ui::explain(made.text() +
                (made.decided_by.empty() ? "" : "\n" + made.decided_by.front().text()));
    if (!pointer.clicked || frame.state.future_hidden) continue;
    frame.state.variable = made.name;
    go_to_row(frame.state, *at.lines, made.row);
  }
  if (std::ssize(history) == most_history)
    draw::text_in(area.cut_top(24), Font::label, theme::muted,
                  "Click the last row for earlier ones.");
}

void draw_lane_title(const WarpPosition& at, Rect& area, const std::string& name,
                     const std::string& value, const std::string& about) {
  const std::string title = fmt::format("lane {}: {}{}", *at.lane, name,
                                        value.empty() ? " has no value yet" : " = " + value);
  draw::text_in(area.cut_top(28),
                draw::text_width(Font::value, title) <= area.width() ? Font::value : Font::code,
                theme::text, title);
  draw::text_in(area.cut_top(22), Font::label, theme::muted,
                fmt::format("{} · thread {} of block {}", about,
                            at.lines->warp * warp_size + *at.lane, format_count(at.lines->block)));
}

}  // namespace

bool draw_variable_why(Frame& frame, Rect& area) {
  const WarpPosition at = warp_position(frame);
  if (!at || !at.lane || at.row < 0) return false;
  const ui::Scope scope("variable");
  const std::optional<LaneVariable> variable = variable_to_explain(frame, at);
  if (!variable) {
    std::vector<Assignment> writes = at.lines->assignments(at.row, *at.lane);
    std::erase_if(writes, [](const Assignment& made) { return !made.cell; });
    if (writes.empty()) return false;
    draw_lane_title(at, area, writes.back().name, writes.back().value, "written to memory");
    draw_assignment(frame, at, area, writes.back());
    draw_terms(frame, at, area, "Computed from", writes.back().terms);
    return true;
  }
  draw_lane_title(at, area, variable->name, variable->values[*at.lane], variable->type);
  area.cut_top(4);
  draw_change_buttons(frame, at, variable->name, area.cut_top(26));
  const std::vector<Assignment> history =
      at.lines->history(at.row, variable->name, *at.lane, most_history);
  if (history.empty()) return true;
  draw_assignment(frame, at, area, history.front());
  draw_history(frame, at, area, history);
  draw_terms(frame, at, area, "Computed from", history.front().terms);
  const std::vector<Term> inputs = at.lines->inputs(at.row, variable->name, *at.lane);
  if (!std::ranges::equal(inputs, history.front().terms, {}, &Term::name, &Term::name))
    draw_terms(frame, at, area, "The cells that flow into it", inputs);
  return true;
}

}  // namespace warpwalk
