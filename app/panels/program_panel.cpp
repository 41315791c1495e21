// Shares the column among the sections, and draws only the launches in view.
#include "app/panels/program_panel.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/io/shell_words.hpp"
#include "app/panels/compare_dialog.hpp"
#include "app/panels/setting_control.hpp"
#include "app/panels/show_as_dialog.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr float launch_height = 44;

/// It reads the code again too, which clears an error that a change elsewhere has fixed.
void run_again(State& state) {
  state.attempt([&] {
    state.adopt(open_source(state.spec.source->path));
    ++state.spec.revision;
  });
}

void draw_arguments(Frame& frame, Rect& area) {
  State& state = frame.state;
  draw_control_label(area, "Arguments", "What main() gets in argv. Quotes work as in a shell.");
  const auto typed = ui::text_field("arguments", area.cut_top(theme::control_height),
                                    shell_line(state.spec.program.arguments),
                                    {.hint = "none", .font = Font::code});
  if (typed) {
    state.attempt([&] {
      state.spec.program.arguments = split_shell_line(*typed);
      run_again(state);
    });
  }
  area.cut_top(7);
  if (ui::button("Run again", area.cut_top(theme::control_height),
                 "Saving the file does this too."))
    run_again(state);
}

void draw_origin(const RunInfo& run_info, Rect& area) {
  area.cut_top(6);
  draw::text_in(area.cut_top(22), Font::strong, theme::text, run_info.name);
  draw::paragraph(area, Font::label, theme::secondary, run_info.description, 18);
  if (run_info.program->arguments.empty()) return;
  const std::string line = shell_line(run_info.program->arguments);
  draw_control_label(area, "Arguments", line);
  draw::text_in(area.cut_top(20), Font::code, theme::text, line);
}

/// With `tight`, it has no brackets and no space.
std::string launch_configuration(const Stage& stage, bool tight) {
  const char* comma = tight ? "," : ", ";
  const auto sides = [&](Extent extent) {
    if (extent.y == 1 && extent.z == 1) return std::to_string(extent.x);
    return extent.z == 1 ? fmt::format("{}×{}", extent.x, extent.y)
                         : fmt::format("{}×{}×{}", extent.x, extent.y, extent.z);
  };
  return fmt::format(fmt::runtime(tight ? "{}{}{}" : "<<<{}{}{}>>>"), sides(stage.grid), comma,
                     sides(stage.block));
}

void draw_launch(Frame& frame, Rect box, const Stage& stage, int number, float number_width) {
  const auto is_in = [&](int step) {
    return step >= stage.first_step && step <= stage.last_step();
  };
  const ui::Pointer pointer = ui::area(std::to_string(number), box);
  ui::explain(fmt::format("{}{}", stage.name, launch_configuration(stage, false)));
  if (pointer.clicked) frame.state.playback.go_to(stage.first_step);
  if (pointer.hovered || is_in(frame.step))
    draw::fill(box, is_in(frame.step) ? theme::rule : theme::control, theme::radius);
  Rect rest = box.inset(8, 3);
  draw::text_in(rest.cut_left(number_width).cut_top(20), Font::tiny, theme::muted,
                std::to_string(number));
  Rect name = rest.cut_top(20);
  if (frame.findings && std::ranges::any_of(frame.findings->all, is_in, &Finding::step))
    draw::warning(name.cut_right(16).centre(), 12);
  draw::text_in(name, Font::code, frame.step < stage.first_step ? theme::secondary : theme::text,
                stage.name);
  const bool tight =
      draw::text_width(Font::tiny, launch_configuration(stage, false)) > rest.width();
  draw::text_in(rest, Font::tiny, theme::muted, launch_configuration(stage, tight));
}

void draw_section_rule(Rect& area) {
  area.cut_top(12);
  draw::rule_above(area.cut_top(2));
}

/// Returns whether the user wants to open a file.
bool draw_program_buttons(Frame& frame, Rect& area, Dialogs& dialogs) {
  const auto row = [&] { return area.cut_bottom(theme::control_height + 6).inset(0, 3); };
  const bool opens = ui::button("Open file…", row(), "A program, or anything else (Ctrl+O).");
  if (frame.state.against) {
    if (ui::button("Stop comparing", row())) frame.state.against.reset();
  } else if (ui::button("Compare with…", row(),
                        "Expected values or another run, and where this one differs.")) {
    offer_comparison(dialogs, frame.state, frame.session);
  }
  if (!frame.session.spec().input_only) draw_show_as_button(frame, row(), dialogs);
  return opens;
}

}  // namespace

void ProgramPanel::read(const RunInfo& run_info) {
  if (std::exchange(timeline_, run_info.timeline) == timeline_) return;
  launches_.clear();
  for (const Stage& stage : timeline_->stages) {
    if (stage.is_kernel()) launches_.push_back(&stage);
  }
  output_ =
      OutputList(std::make_shared<OutputList::Output::element_type>(run_info.program->output));
  step_in_sight_ = -1;
}

void ProgramPanel::draw_settings(Frame& frame, Rect& area) {
  const std::span<const Setting> settings = frame.state.spec.source->settings();
  if (settings.empty()) return;
  float wanted = 10;
  for (const Setting& setting : settings) wanted += setting.is_number() ? 48 : 58;
  area.cut_top(6);
  const Rect box = area.cut_top(std::min(wanted, std::round(area.height() * 0.4F)));
  settings_.draw(box.inset(-theme::panel_padding, 0), [&](Rect& list) {
    for (const Setting& setting : settings) draw_setting(frame, list, setting);
  });
  area.top -= 10;
}

void ProgramPanel::draw_launches(Frame& frame, Rect& area) {
  const ui::Scope scope("launches");
  const auto begun =
      std::ranges::upper_bound(launches_, frame.step, {}, &Stage::first_step) - launches_.begin();
  const auto count = frame.state.future_hidden ? begun : std::ssize(launches_);
  draw::text_in(draw_control_label(area, "Launches", "Click one to go to its first step."),
                Font::label, theme::text, format_count(count), Align::right);
  const double room = area.height() * (output_.output()->empty() ? 0.65 : 0.45) / launch_height;
  const double visible = std::min(std::max(std::floor(room), 1.0), static_cast<double>(count));
  Rect list = area.cut_top(static_cast<float>(visible) * launch_height).inset(-8, 0);
  const auto latest = static_cast<double>(begun);
  if (std::exchange(step_in_sight_, frame.step) != frame.step && count > 0)
    first_launch_ = std::clamp(first_launch_, latest - visible, latest - 1);
  ui::scroll(list.inset(-11, 0), first_launch_, static_cast<double>(count), visible, 1);
  const float number_width = draw::text_width(Font::tiny, std::to_string(count)) + 10;
  for (auto index = static_cast<int>(first_launch_); index < count && list.height() > 1; ++index)
    draw_launch(frame, list.cut_top(launch_height).inset(0, 1), *launches_[index], index + 1,
                number_width);
}

void ProgramPanel::draw_output(Frame& frame, Rect area, Dialogs& dialogs) {
  const ui::Scope scope("output");
  const bool hides_future = frame.state.future_hidden;
  Rect heading = draw_control_label(
      area, "Output", "Standard error is yellow. Click a line to go to the step before it.");
  heading.right += 8;
  if (!output_.output()->empty() && !hides_future &&
      ui::chip("Enlarge", heading.cut_right(ui::chip_width("Enlarge")), false)) {
    dialogs.show("Output", {960, 640},
                 [list = std::make_shared<OutputList>(output_.output()), step = frame.step](
                     State& state, Rect box) {
                   if (ui::button("Copy", box.cut_bottom(theme::control_height).cut_right(90))) {
                     std::string text;
                     for (const auto& piece : *list->output()) text += piece.text;
                     ui::set_clipboard(text.c_str());
                   }
                   box.cut_bottom(10);
                   const std::optional<int> clicked = list->draw(box, step, false);
                   if (clicked) state.playback.go_to(*clicked);
                   return clicked.has_value();
                 });
  }
  area.cut_top(2);
  const bool has_run = !frame.session.spec().input_only;
  if (const std::optional<int> step = output_.draw(area, frame.step, hides_future || !has_run))
    frame.state.playback.go_to(*step);
}

bool ProgramPanel::draw(Frame& frame, Rect area, Dialogs& dialogs) {
  const ui::Scope scope("program");
  read(frame.run_info);
  draw::fill(area, theme::panel);
  area = area.inset(theme::panel_padding, 9);
  const bool opens = draw_program_buttons(frame, area, dialogs);
  area.cut_bottom(8);
  if (frame.state.spec.source->can.take_arguments) {
    draw_arguments(frame, area);
    draw_settings(frame, area);
  } else {
    draw_origin(frame.run_info, area);
  }
  draw_section_rule(area);
  draw_launches(frame, area);
  draw_section_rule(area);
  if (area.height() > 60) draw_output(frame, area, dialogs);
  return opens;
}

}  // namespace warpwalk
