// Lists the variables in scope, and scrolls to the one that has just changed.
#include "app/views/warp/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr float variables_heading = 36;

/// A parameter with one value in all lanes, as a kernel's are, says little and comes last.
bool is_common_parameter(const LaneVariable& variable) {
  const auto first = std::ranges::find_if_not(variable.values, &std::string::empty);
  return variable.is_parameter && std::ranges::all_of(variable.values, [&](const auto& value) {
           return value.empty() || value == *first;
         });
}

std::vector<LaneVariable> variables_to_show(const WarpLines& lines, int row) {
  if (row < 0) return {};
  std::vector<LaneVariable> variables = lines.variables(row);
  std::erase_if(variables, [](const LaneVariable& variable) { return !variable.is_declared; });
  std::stable_partition(variables.begin(), variables.end(), std::not_fn(is_common_parameter));
  return variables;
}

void draw_variable(Frame& frame, const WarpPosition& at, const LaneVariable& variable,
                   const LaneValues& values, Rect box, float names_end) {
  const WarpRow* row = at.current();
  const LaneMask assigned = row != nullptr ? variable.assigned : 0;
  const bool is_chosen = frame.state.variable == variable.name;
  const ui::Pointer pointer = ui::area(variable.name, box.inset(12, 0));
  if (is_chosen || pointer.hovered)
    draw::fill({box.left + 44, box.top, names_end + 4, box.bottom},
               is_chosen ? theme::control : theme::band, theme::cell_radius);
  Rect words{box.left + 52, box.top, names_end, box.bottom};
  const Font font =
      draw::text_width(Font::code, variable.name) <= words.width() ? Font::code : Font::tiny;
  words.left =
      draw::text_in(words, font, assigned != 0 ? theme::write : theme::text, variable.name) + 8;
  if (draw::text_width(Font::tiny, variable.type) <= words.width())
    draw::text_in(words, Font::tiny, theme::faint, variable.type, Align::right);
  values.draw(box.top, {.bright = row != nullptr ? ~(row->left_loop | row->returned) : ~0U,
                        .marked = assigned});
  if (!pointer.hovered) return;
  const std::optional<int> lane = values.lane_at(box.top, pointer.at);
  ui::tooltip(lane ? fmt::format("Lane {}: {} = {}", *lane, variable.name, variable.values[*lane])
                   : fmt::format("{} {}", variable.type, variable.name));
  if (!pointer.clicked) return;
  frame.state.variable = is_chosen && (!lane || lane == at.lane) ? "" : variable.name;
  choose_lane(frame.state, *at.lines, lane.value_or(at.lane.value_or(0)));
}

}  // namespace

void VariablesTable::draw_heading(const Frame& frame, const WarpPosition& at, Rect box) {
  draw::rule_above(box);
  box = box.inset(theme::view_padding, 6);
  if (ui::chip(is_closed_ ? "Show" : "Hide", box.cut_right(52), false)) is_closed_ = !is_closed_;
  box.left = draw::text(box.left_middle(), Font::strong, theme::text, "Variables") + 10;
  std::string note = "before the first line";
  if (const WarpRow* row = at.current()) {
    note = row->place.line > 0 ? "after " + frame.run_info.line_name(row->place) : "";
    if (row->loop >= 0) note += ", in pass " + format_count(row->pass);
    if (row->depth > 0) note += ", in " + function_of(*at.lines, at.row);
  } else if (at.row >= 0) {
    note = fmt::format("at the {} of step {}", at.is_at_line ? "start" : "end", frame.step);
  }
  if (variables_.empty() && at.row >= 0)
    note = at.lines->notes.empty() ? "none here" : at.lines->notes.front();
  draw::text_in(box, Font::label, theme::muted, note);
}

void VariablesTable::draw(Frame& frame, const WarpPosition& at, LaneColumns columns,
                          float rows_height, Rect& area) {
  const ui::Scope scope("variables");
  const bool has_moved = lines_ != at.lines || row_ != at.row;

  if (has_moved) variables_ = variables_to_show(*at.lines, at.row);
  lines_ = at.lines;
  row_ = at.row;

  std::vector<LaneValues> rows;
  float total = 0;
  float wanted = 0;
  std::optional<Rect> changed;
  for (const LaneVariable& variable : variables_) {
    const float height = rows.emplace_back(variable.values, columns, at.lane).height();
    if (frame.state.variable == variable.name || (variable.assigned != 0 && !changed))
      changed = Rect{0, total, 0, total + height};
    total += height;
    if (!is_common_parameter(variable)) wanted = total;
  }
  const float spare = area.height() - rows_height - variables_heading - 6;
  const float most =
      std::max({std::round(area.height() * 0.38F) - variables_heading, spare, 22.0F});
  wanted = std::min(std::max(wanted, std::min(total, std::max(spare, 66.0F))), most);
  if (wanted > height_ || wanted < height_ - 70) height_ = wanted;
  Rect box = area.cut_bottom(variables_heading + (is_closed_ ? 0 : std::min(height_, most) + 6));
  draw_heading(frame, at, box.cut_top(variables_heading));
  if (is_closed_) return;

  box.cut_bottom(6);
  const bool is_resized = std::exchange(shown_height_, box.height()) != box.height();
  if ((has_moved || is_resized) && changed)
    scroll_ =
        std::min<double>(std::max<double>(scroll_, changed->bottom - box.height()), changed->top);
  ui::scroll(box, scroll_, total, box.height(), 44);
  const draw::Clip clip(box.inset(0, -1));
  float top = box.top - std::round(static_cast<float>(scroll_));
  for (std::size_t index = 0; index < rows.size() && top < box.bottom; ++index) {
    const Rect row{box.left, top, box.right, top + rows[index].height()};
    top = row.bottom;
    if (row.bottom > box.top)
      draw_variable(frame, at, variables_[index], rows[index], row,
                    columns.left - std::max(columns.pitch * 1.5F, 16.0F) - 4);
  }
}

}  // namespace warpwalk
