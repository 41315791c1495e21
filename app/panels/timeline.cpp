// The timeline: the playback buttons, the phases, each launch's cost, and the playhead.
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "app/panels/bars.hpp"
#include "app/views/marks.hpp"
#include "app/views/warp/position.hpp"
#include "app/worker/levels.hpp"
#include "app/worker/queries/launch.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr std::array speeds = {0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0};

/// Draws a button's background, and returns the colour of its icon.
Colour icon_button(const char* help, Rect box, bool& clicked) {
  const ui::Pointer pointer = ui::area(help, box);
  ui::explain(help);
  clicked = pointer.clicked;
  if (pointer.hovered) draw::dot(box.centre(), 17, theme::control);
  return pointer.hovered ? theme::text : theme::secondary;
}

void draw_step_buttons(Frame& frame, Vec2 middle, int direction) {
  Playback& playback = frame.state.playback;
  const Vec2 towards(direction, 0);
  bool clicked = false;
  const Vec2 near = middle + towards * 43.0F;
  draw::chevron(near, towards, 6,
                icon_button(direction > 0 ? "One step on (→)" : "One step back (←)",
                            Rect::around(near, 36, 36), clicked));
  if (clicked) playback.move(direction, frame.run_info);
  const Vec2 far = middle + towards * 82.0F;
  const Colour colour = icon_button(direction > 0 ? "To the end (End)" : "To the input (Home)",
                                    Rect::around(far, 36, 36), clicked);
  draw::arrowhead(far + towards * 5.0F, towards, 11, colour);
  draw::fill(Rect::around(far + towards * 6.0F, 2, 12), colour);
  if (clicked) playback.go_to(direction > 0 ? Playback::end : 0);
}

void draw_transport(Frame& frame, Rect area) {
  Playback& playback = frame.state.playback;
  const Vec2 middle = area.centre();
  for (const int direction : {-1, 1}) draw_step_buttons(frame, middle, direction);
  const ui::Pointer pointer = ui::area("play", Rect::around(middle, 40, 40));
  ui::explain("Play or pause (Space)");
  if (pointer.clicked) playback.toggle(frame.run_info);
  draw::dot(middle, 19, pointer.hovered ? theme::selection : theme::text);
  if (!playback.playing()) return draw::arrowhead(middle + Vec2(9, 0), {1, 0}, 14, theme::canvas);
  for (const float side : {-4.0F, 4.0F})
    draw::fill(Rect::around(middle + Vec2(side, 0), 4, 14), theme::canvas, 1);
}

void draw_speed(Playback& playback, Rect box) {
  std::vector<std::string> names(speeds.size());
  std::ranges::transform(speeds, names.begin(),
                         [](double speed) { return fmt::format("{}×", speed); });
  if (const auto picked = ui::combo("speed", box, fmt::format("{}×", playback.speed), names))
    playback.speed = speeds[*picked];
  ui::explain("How fast it plays.");
}

void draw_level_switch(Frame& frame, Rect& area) {
  Playback& playback = frame.state.playback;
  if (levels_of(frame.run_info).size() < 2) {
    playback.by_level = false;
    return;
  }
  const Rect box = area.cut_left(ui::chip_width("By level") + 14);
  playback.by_level ^= static_cast<int>(ui::chip(
      "By level",
      Rect{box.left, box.top, box.right - 14, box.bottom}.with_height(theme::control_height),
      playback.by_level,
      "Plays and steps a level of the tree at a time, from one cut to the next."));
}

class Track {
 public:
  Track(Frame& frame, Rect area)
      : frame_(frame), area_(area), steps_(std::max(frame.run_info.steps(), 1)) {}

  void draw(const Costs* costs) const {
    const ui::Pointer pointer = ui::area("track", area_.inset(-8, 0));
    const double along = std::clamp(area_.share_at(pointer.at.x), 0.0, 1.0) * steps_;
    if (pointer.held) seek(along);
    phases();
    if (costs != nullptr) cost_bars(*costs);
    if (frame_.run_info.program) step_marks();
    playhead_and_ticks();
    for (const Finding& warning :
         frame_.findings ? std::span(frame_.findings->warnings) : std::span<const Finding>())
      draw::warning({x_of(warning.step), area_.top + 43}, 12, theme::number);
    for (const Finding& finding :
         frame_.findings ? std::span(frame_.findings->all) : std::span<const Finding>())
      draw::warning({x_of(finding.step), area_.top + 43}, 12);
    if (pointer.hovered && !pointer.held && frame_.run_info.steps() > 0)
      describe(std::max(static_cast<int>(std::ceil(along)), 1), costs);
  }

 private:
  float x_of(double step) const { return area_.across(step / steps_); }

  /// Within a step whose lines are being walked, it goes to a line.
  void seek(double along) const {
    const double share = along - (frame_.step - 1);
    const RowRange rows = warp_.step_rows;
    if (warp_.is_at_line && share > 0 && share < 1 && rows.size() > 0)
      return go_to_row(frame_.state, *warp_.lines,
                       rows.first + static_cast<int>(share * rows.size()));
    const auto nearest = static_cast<int>(std::lround(along));
    frame_.state.playback.go_to(nearest == steps_ ? Playback::end : nearest);
  }

  /// Where the playhead rests, in steps.
  double position() const {
    if (!warp_.is_at_line) return frame_.step;
    return frame_.step -
           1.0 * (warp_.step_rows.end - 1 - warp_.row) / std::max(warp_.step_rows.size(), 1);
  }

  std::string position_name() const {
    const WarpRow* row = warp_.current();
    if (row == nullptr) return warp_.is_at_line ? "start" : std::to_string(frame_.step);
    return fmt::format(
        "line {}{}", row->place.line > 0 ? row->place.line : warp_.row - warp_.step_rows.first + 1,
        row->loop >= 0 ? ", pass " + format_count(row->pass) : "");
  }

  void phases() const {
    float drawn_to = -INFINITY;
    for (const Phase& phase : frame_.run_info.phases) {
      Rect box{x_of(phase.first - 1), area_.top + 10, x_of(phase.last), area_.top + 34};
      const bool present = frame_.step >= phase.first && frame_.step <= phase.last;
      if (box.right < drawn_to + 1 && !present) continue;
      drawn_to = box.right;
      box = box.inset(box.width() > 5 ? 1 : 0, 0);
      const bool future = frame_.step < phase.first;
      draw::fill(box,
                 present  ? theme::raised
                 : future ? theme::control
                          : theme::rule,
                 theme::cell_radius);
      // The title keeps clear of the playhead if it can.
      Rect words = box;
      const float head = x_of(position());
      const Rect side = head > box.centre().x ? Rect{box.left, box.top, head, box.bottom}
                                              : Rect{head, box.top, box.right, box.bottom};
      if (present && draw::text_width(Font::label, phase.title) + 8 < side.width()) words = side;
      draw::text(words.centre(), Font::label,
                 present  ? theme::text
                 : future ? theme::muted
                          : theme::secondary,
                 fitting_title(phase.title, words.width() - 4), Align::centre);
    }
  }

  void cost_bars(const Costs& costs) const {
    double slowest = 0;
    for (const auto& cost : costs.stages) slowest = std::max(slowest, cost ? cost->seconds : 0);
    Rect drawn;
    for (std::size_t index = 0; index < costs.stages.size() && slowest > 0; ++index) {
      if (!costs.stages[index]) continue;
      const Stage& stage = frame_.timeline.stages[index];
      const float height = 1 + 11 * static_cast<float>(costs.stages[index]->seconds / slowest);
      const Rect bar{x_of(stage.first_step - 1), area_.top + 37, x_of(stage.last_step()),
                     area_.top + 37 + height};
      if (bar.right < drawn.right + 1 && bar.bottom <= drawn.bottom) continue;
      drawn = bar;
      draw::fill(bar.inset(bar.width() > 5 ? 1.5F : 0, 0),
                 &stage == frame_.stage() ? theme::faint : theme::rule);
    }
  }

  /// Under each step's phase, the sign of its kind. Where they would touch, only their colours.
  void step_marks() const {
    const float pitch = area_.width() / static_cast<float>(steps_);
    const auto every = static_cast<int>(std::ceil(1 / std::max(pitch, 1e-6F)));
    for (int step = 1; step <= frame_.run_info.steps(); step += every) {
      const Stage::Kind kind = frame_.timeline.stage_of(step).kind;
      const bool is_barrier = frame_.timeline.ends_at_barrier(step);
      const Colour colour = with_alpha(is_barrier                    ? theme::keyword
                                       : kind == Stage::Kind::kernel ? theme::write
                                       : kind == Stage::Kind::copy   ? theme::read
                                       : kind == Stage::Kind::set    ? theme::good
                                                                     : theme::muted,
                                       step <= frame_.step ? 1 : 0.55F);
      const Vec2 at(std::round(x_of(step - 0.5)), area_.top + 44);
      if (pitch < 12) {
        draw::fill({x_of(step - 1), at.y - 7, x_of(step - 1 + every), at.y - 4}, colour);
      } else if (is_barrier) {
        for (const float side : {-2.0F, 2.0F})
          draw::fill(Rect::around(at + Vec2(side, 0), 2, 10), colour);
      } else if (kind == Stage::Kind::kernel) {
        draw::dot(at, 4.5F, colour);
      } else if (kind == Stage::Kind::copy) {
        draw::fill(Rect::around(at - Vec2(2, 0), 6, 2), colour);
        draw::arrowhead(at + Vec2(6, 0), {1, 0}, 7, colour);
      } else {
        draw::fill(Rect::around(at, 8, 8), colour, 1);
      }
    }
  }

  void playhead_and_ticks() const {
    const std::string number = position_name();
    const float head = x_of(position() - static_cast<float>(frame_.state.playback.direction()) *
                                             (1.0 - frame_.blend));
    const Rect badge =
        Rect::around({head, area_.top + 62}, draw::text_width(Font::axis, number) + 14, 18);
    const auto every = static_cast<int>(std::max(
        round_step(steps_ * (steps_ > 99 ? 44.0 : 30.0) / std::max(area_.width(), 1.0F)), 1.0));
    for (int step = 0; step <= frame_.run_info.steps(); step += every) {
      draw::rule_left_of({x_of(step), area_.top + 37, 0, area_.top + 52},
                         step <= frame_.step ? theme::faint : theme::raised);
      if (std::abs(x_of(step) - head) < badge.width() / 2 + 12) continue;
      draw::text({x_of(step), badge.centre().y}, Font::axis, theme::muted, std::to_string(step),
                 Align::centre);
    }
    draw::fill({head - 1, area_.top + 6, head + 1, badge.top}, theme::selection);
    draw::fill(badge, theme::selection, theme::cell_radius);
    draw::text(badge.centre(), Font::axis, theme::canvas, number, Align::centre);
  }

  void describe(int step, const Costs* costs) const {
    const int index = frame_.timeline.stage_index(step);
    const Stage& stage = frame_.timeline.stages[index];
    std::string text = fmt::format("Step {}: {}\n{}, {}", step, frame_.run_info.labels[step],
                                   stage.name, launch_shape(stage));
    if (costs != nullptr && costs->stages[index]) {
      const StageCost& cost = *costs->stages[index];
      text += fmt::format("\n{} {}",
                          stage.kind >= Stage::Kind::copy ? "It took" : "The whole launch takes",
                          format_seconds(cost.seconds));
      if (cost.accesses)
        text += fmt::format(", for {}", counted(static_cast<std::int64_t>(*cost.accesses),
                                                "read or write", "reads and writes"));
    }
    ui::tooltip(text);
  }

  Frame& frame_;
  Rect area_;
  int steps_;
  WarpPosition warp_ = warp_position(frame_);
};

void draw_counter(const Frame& frame, Rect area) {
  const std::string total = fmt::format(" / {}", frame.run_info.steps());
  const Vec2 end(area.right - theme::panel_padding, area.centre().y);
  draw::text(end, Font::title, theme::muted, total, Align::right);
  draw::text(end - Vec2(draw::text_width(Font::title, total), 0), Font::title, theme::text,
             fmt::format("Step {}", frame.step), Align::right);
}

/// It takes the track's place until the run's steps are known.
void draw_recording(Frame& frame, Rect area) {
  area = area.inset(theme::panel_padding, 0);
  const auto button = [&](const char* label, const char* help) {
    return ui::chip(label, area.cut_right(84).with_height(theme::control_height), true, help);
  };
  const char* text = "This is the input. Its steps are being recorded…";
  if (!frame.session.busy()) {
    text = "This is the input. The run was cancelled.";
    if (button("Run", "Records the run again.")) ++frame.state.spec.revision;
  } else if (const auto job_progress = frame.session.slow_job()) {
    if (button("Cancel", "Esc")) frame.session.cancel(frame.state);
    draw_progress({area.left, area.centre().y + 16, area.right - 16, area.centre().y + 20},
                  *job_progress);
  }
  draw::text_in(area, Font::control, theme::secondary, text);
}

}  // namespace

const Costs* known_costs(const Frame& frame) {
  const bool whole = frame.run_info.is_quick || frame.state.measure_all;
  if (const auto all = whole ? frame.session.ask(RunCostQuery()) : Reply<RunCostQuery>())
    return all.answer;
  const bool wanted = !frame.run_info.is_quick && !frame.state.playback.playing();
  return wanted ? frame.session.ask(StepCostQuery()).answer : nullptr;
}

std::string launch_shape(const Stage& stage) {
  if (stage.kind == Stage::Kind::other) return "a captured step";
  if (stage.kind == Stage::Kind::copy) return "a copy";
  if (stage.kind == Stage::Kind::set) return "a fill";
  if (!stage.is_kernel()) return stage.does_work() ? "a library call" : "on the host";
  const auto extent = [](Extent shape, const char* noun) {
    if (shape.z != 1) return fmt::format("{}×{}×{} {}s", shape.x, shape.y, shape.z, noun);
    return shape.y == 1 ? counted(shape.count(), noun)
                        : fmt::format("{}×{} {}s", shape.x, shape.y, noun);
  };
  return extent(stage.grid, "block") +
         (stage.block.count() == stage.block.x && stage.grid.count() == stage.grid.x ? " × "
                                                                                     : " of ") +
         extent(stage.block, "thread");
}

void draw_timeline(Frame& frame, Rect area) {
  const ui::Scope scope("timeline");
  draw::fill(area, theme::panel);
  draw::rule_above(area);
  draw_transport(frame, area.cut_left(224));
  draw_speed(frame.state.playback,
             area.cut_left(112).inset(18, 0).with_height(theme::control_height));
  if (frame.state.future_hidden) {
    draw::text_in(area.inset(theme::panel_padding, 0), Font::control, theme::muted,
                  "The steps ahead are hidden until the question is answered.", Align::centre);
    return;
  }
  if (frame.run_info.is_partial) return draw_recording(frame, area);
  draw_level_switch(frame, area);
  draw_counter(
      frame,
      area.cut_right(std::max(
          draw::text_width(Font::title, fmt::format("Step {0} / {0}", frame.run_info.steps())) + 52,
          150.0F)));
  Track(frame, area.inset(6, 0)).draw(known_costs(frame));
}

}  // namespace warpwalk
