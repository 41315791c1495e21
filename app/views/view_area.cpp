// Keeps the second run's state synchronized with the first's, and gives each half of the area.
#include "app/views/view_area.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/worker/queries/launch.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// What the mouse changes in either half is changed in both.
void link(const State& from, State& to) {
  to.selection = from.selection;
  to.follow_forwards = from.follow_forwards;
  to.threads = from.threads;
  to.views = from.views;
  to.buffer = from.buffer;
  to.field = from.field;
  to.zoom = from.zoom;
  to.camera = from.camera;
  to.spread = from.spread;
  to.colours_reads = from.colours_reads;
  to.gpu = from.gpu;
  to.variable = from.variable;
  if (to.spec.source == from.spec.source) to.spec.edits = from.spec.edits;
}

std::string title_of(const RunInfo& run_info, const SecondRun& second_run) {
  std::string title = run_info.variant.empty() || second_run.other != nullptr ? run_info.full_name()
                                                                              : run_info.variant;
  for (const auto& [setting, text] : second_run.changes.all()) {
    if (setting != "variant" && run_info.settings.has(setting))
      title += fmt::format(", {} {}", setting, run_info.settings.text(setting));
  }
  return run_info.fault != nullptr ? title + ", " + run_info.fault->name
                                   : title + (second_run.without_fault ? ", correct" : "");
}

void draw_totals(const Frame& frame, Rect& area, const SecondRun& second_run) {
  Rect box = area.cut_top(48);
  draw::fill(box, theme::panel);
  box = box.inset(theme::view_padding, 5);
  const Rect heading = box.cut_top(20);
  draw::text_in(heading, Font::strong, theme::text, title_of(frame.run_info, second_run));
  if (frame.state.future_hidden) return;
  draw::text_in(heading, Font::label, theme::muted, fmt::format("step {}", frame.step),
                Align::right);
  std::string totals;
  if (!frame.run_info.can.launches) {
    totals = counted(frame.run_info.steps(), "step");
  } else if (const auto costs = frame.session.ask(RunCostQuery())) {
    totals = fmt::format("work {}{} · depth {} · {}{}",
                         format_count(static_cast<std::int64_t>(costs->work())),
                         costs->untraced_stages() > 0 ? "+" : "", costs->depth(frame.timeline),
                         format_seconds(costs->seconds()), frame.where_timed());
  }
  draw::text_in(box, Font::label, theme::secondary, totals);
}

/// Two runs start and end together, whatever their lengths. Two sources show the same step for as
/// long as they take the same steps.
int step_beside(int step, const RunInfo& first, const RunInfo& second,
                const SecondRun& second_run) {
  if (step >= first.steps()) return second.steps();
  const int common = second_run.other != nullptr ? std::max(last_common_step(first, second), 0) : 0;
  if (step <= common) return step;
  const double share = 1.0 * (step - common) / (first.steps() - common);
  return common + static_cast<int>(std::lround(share * (second.steps() - common)));
}

void draw_run(Frame& frame, ViewStack& stack, Rect area, bool with_caption) {
  if (with_caption) ViewStack::draw_caption(frame, area.cut_top(ViewStack::caption_height));
  stack.draw_views(frame, area);
}

}  // namespace

std::unique_ptr<Device> open_device_like(const Device& device) {
  return device.backend() == Backend::cuda ? open_cuda_device() : open_cpu_device();
}

bool ViewArea::begin_frame(State& state, const Session& first, double seconds) {
  if (!state.against) second_.reset();
  if (!state.against || first.run_info() == nullptr || first.spec().source != state.spec.source)
    return false;
  if (!second_) second_.emplace(device_, wake_);
  State& second = second_->state;
  bool updates = false;
  try {
    second.spec = state.against->applied_to(state.spec);
    updates = second_->session.begin_frame(second);
    if (second.notice && second.notice->is_error) throw Error(second.notice->text);
  } catch (const DeviceLost&) {
    throw;
  } catch (const Error& error) {
    state.notice = {error.what(), true};
    state.against.reset();
    second_.reset();
    return true;
  }
  link(state, second);
  second.future_hidden = state.future_hidden;
  second.playback.speed = state.playback.speed;
  second.playback.animates = state.playback.animates;
  if (const RunInfo* run_info = second_->session.run_info()) {
    second.playback.follow(
        step_beside(state.playback.wanted(), *first.run_info(), *run_info, *state.against),
        *run_info);
    second.playback.advance(seconds, second_->session.step(), run_info->steps());
  }
  return updates;
}

void ViewArea::draw(Frame& frame, Gui& gui, Rect area, bool with_caption) {
  constexpr float narrowest_pair = 640;
  const bool is_pair = second_ && frame.state.against;
  if (with_caption && !is_pair)
    ViewStack::draw_caption(frame, area.cut_top(ViewStack::caption_height));
  const bool shows_picture = difference_.draw(frame, area);
  if (!is_pair || !frame.state.against || (shows_picture && area.width() < narrowest_pair))
    return stack_.draw_views(frame, area);
  const SecondRun second_run = *frame.state.against;
  // The picture takes the room of the captions.
  with_caption = with_caption && !shows_picture;
  Rect left = area.cut_left(std::round(area.width() / 2));
  draw_totals(frame, left, second_run);
  draw_run(frame, stack_, left, with_caption);
  if (const RunInfo* run_info = second_->session.run_info();
      run_info != nullptr &&
      second_->session.spec().source ==
          (second_run.other != nullptr ? second_run.other : frame.session.spec().source)) {
    const ui::Scope scope("second run");
    link(frame.state, second_->state);
    Frame other(second_->state, second_->session, gui, second_->pointing);
    Rect right = area;
    draw_totals(other, right, second_run);
    draw_run(other, second_->stack, right, with_caption);
    second_->pointing = other.pointing;
    link(second_->state, frame.state);
  }
  draw::rule_left_of(area, theme::raised);
}

void ViewArea::end_frame() {
  if (second_) second_->session.end_frame(second_->state);
}

void ViewArea::wait() const {
  if (second_) second_->session.wait();
}

}  // namespace warpwalk
