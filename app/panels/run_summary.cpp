// Lists the facts and the steps that a recording stores.
#include "app/panels/run_summary.hpp"

#include <fmt/core.h>

#include "app/panels/compare_dialog.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

void draw_fact(Rect& area, std::string_view name, std::string_view value) {
  Rect row = area.cut_top(24);
  draw::text_in(row.cut_left(std::min(draw::text_width(Font::label, name) + 8, row.width() / 2)),
                Font::label, theme::secondary, name);
  draw::text_in(row, Font::label, theme::text, value, Align::right);
}

void list_facts(const RunInfo& run_info, Rect& list) {
  list.cut_top(14);
  draw::paragraph(list, Font::strong, theme::text, run_info.name, 22);
  draw::paragraph(list, Font::label, theme::secondary, run_info.description, 18);
  list.cut_top(8);
  draw_fact(list, "steps", format_count(run_info.steps()));
  draw_fact(list, "buffers", format_count(std::ssize(run_info.timeline->buffers)));
  for (const auto& [name, value] : run_info.settings.all()) {
    if (run_info.can.launches && !value.empty()) draw_fact(list, name, value);
  }
  list.cut_top(8);
  for (const std::string& note : run_info.notes)
    draw::paragraph(list, Font::label, theme::number, note, 18);
}

}  // namespace

bool RunSummary::draw_facts(Frame& frame, Rect area, Dialogs& dialogs) {
  const ui::Scope scope("recording");
  draw::fill(area, theme::panel);
  area.cut_bottom(12);
  const auto row = [&] {
    return area.cut_bottom(theme::control_height + 6).inset(theme::panel_padding, 3);
  };
  if (frame.state.against) {
    if (ui::button("Stop comparing", row())) frame.state.against.reset();
  } else if (ui::button("Compare with…", row(),
                        "Expected values or another run, and where this one differs.")) {
    offer_comparison(dialogs, frame.state, frame.session);
  }
  const bool opens =
      ui::button("Open file…", row(), "Another recording, or anything else (Ctrl+O).");
  if (frame.is_current()) facts_.draw(area, [&](Rect& list) { list_facts(frame.run_info, list); });
  return opens;
}

void RunSummary::draw_steps(Frame& frame, Rect area) {
  constexpr float row_height = 24;
  const ui::Scope scope("steps");
  const Costs& costs = frame.run_info.stored_costs;
  ui::Header(area, "Steps", theme::panel_padding).note("");
  const int last = frame.state.future_hidden ? frame.step : frame.run_info.steps();
  const double visible = std::max(std::floor(area.height() / row_height), 1.0F);
  if (std::exchange(step_in_sight_, frame.step) != frame.step)
    first_row_ = std::clamp(first_row_, frame.step + 1 - visible, 1.0 * frame.step);
  ui::scroll(area, first_row_, last + 1, visible, 3);
  const draw::Clip clip(area);
  for (auto step = static_cast<int>(first_row_); step <= last && area.height() >= row_height;
       ++step) {
    const Rect box = area.cut_top(row_height).inset(theme::panel_padding - 8, 1);
    const ui::Pointer pointer = ui::area(std::to_string(step), box);
    if (pointer.clicked) frame.state.playback.go_to(step);
    if (pointer.hovered || step == frame.step)
      draw::fill(box, pointer.hovered ? theme::rule : theme::control, theme::radius);
    Rect row = box.inset(8, 0);
    draw::text_in(row.cut_left(40), Font::tiny, theme::muted, std::to_string(step));
    if (step > 0 && !costs.stages.empty() && !frame.timeline.ends_at_barrier(step))
      draw::text_in(row.cut_right(70), Font::axis, theme::muted,
                    format_seconds(costs.stages[frame.timeline.stage_index(step)]->seconds),
                    Align::right);
    const bool has_error = std::ranges::count(frame.run_info.errors, step, &Finding::step) > 0;
    if (has_error) draw::warning(row.cut_left(20).left_middle() + Vec2(6, 0), 12);
    draw::text_in(row, Font::label,
                  has_error            ? theme::finding
                  : step == frame.step ? theme::text
                                       : theme::secondary,
                  frame.run_info.labels[step]);
  }
}

}  // namespace warpwalk
