// Keeps the second run's state in step with the first's, and gives each half of the room.
#include "app/views/theatre.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/state/queries/launch.hpp"
#include "gpu/runtime/error.hpp"
#include "gpu/runtime/format.hpp"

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
  to.spec.edits = from.spec.edits;
}

std::string title_of(const Outline& outline, const Contrast& contrast) {
  std::string title = outline.lab->origin == Lab::Origin::built_in
                          ? outline.settings.text("variant")
                          : outline.lab->name;
  for (const auto& [setting, text] : contrast.changes.all()) {
    if (setting != "variant")
      title += fmt::format(", {} {}", setting, outline.settings.text(setting));
  }
  return outline.fault != nullptr ? title + ", " + outline.fault->name
                                  : title + (contrast.mended ? ", correct" : "");
}

void draw_totals(const Frame& frame, Rect& area, const Contrast& contrast) {
  Rect box = area.cut_top(48);
  draw::fill(box, theme::panel);
  box = box.inset(theme::view_padding, 5);
  const Rect heading = box.cut_top(20);
  draw::text_in(heading, Font::strong, theme::text, title_of(frame.outline, contrast));
  if (frame.state.veiled) return;
  draw::text_in(heading, Font::label, theme::muted, fmt::format("step {}", frame.step),
                Align::right);
  std::string totals;
  const SavedRun* saved = frame.outline.saved.get();
  if (saved != nullptr && saved->lab.empty()) {
    totals = counted(frame.outline.steps(), "step");
  } else if (const auto costs = frame.session.ask(RunCostQuery())) {
    totals = fmt::format("work {}{} · depth {} · {}{}",
                         format_count(static_cast<std::int64_t>(costs->work())),
                         costs->untraced_stages() > 0 ? "+" : "", costs->depth(frame.script),
                         format_seconds(costs->seconds()), frame.where_timed());
  }
  draw::text_in(box, Font::label, theme::secondary, totals);
}

/// A click goes to the cell.
void draw_difference(Frame& frame, Rect box, const Lab& other) {
  const Reply<DifferenceQuery> found = frame.session.ask_exactly(DifferenceQuery{&other});
  draw::fill(box, found && *found ? with_alpha(theme::finding, 0.13F) : theme::panel);
  const Rect words = box.inset(theme::view_padding, 0);
  if (!found || !*found) {
    draw::text_in(words, Font::control, found ? theme::good : theme::muted,
                  found ? "The two agree, in every step and buffer that both have." : "Comparing…");
    return;
  }
  const Departure& first = **found;
  draw::warning(words.left_middle() + Vec2(8, 0), 14);
  draw::text_in(
      {words.left + 28, words.top, words.right, words.bottom}, Font::control, theme::text,
      fmt::format("They first differ at step {}, where on the left {}.", first.step, first.how));
  if (ui::control("difference", box).clicked)
    frame.state.go_to({BugKind::wrong_result, first.step, "", first.cell}, frame.script);
  ui::explain("Goes to that cell.");
}

void draw_run(Frame& frame, ViewStack& stack, Rect area, bool with_caption) {
  if (with_caption) ViewStack::draw_caption(frame, area.cut_top(ViewStack::caption_height));
  stack.draw_views(frame, area);
}

}  // namespace

std::unique_ptr<Device> open_device_like(const Device& device) {
  return device.backend() == Backend::cuda ? open_cuda_device() : open_cpu_device();
}

bool Theatre::begin_frame(State& state, const Session& first, double seconds) {
  if (!state.against) twin_.reset();
  if (!state.against || first.outline() == nullptr || first.spec().lab != state.spec.lab)
    return false;
  if (!twin_) twin_.emplace(device_, wake_);
  State& twin = twin_->state;
  bool news = false;
  try {
    twin.spec = state.against->applied_to(state.spec);
    news = twin_->session.begin_frame(twin);
    if (twin.notice && twin.notice->is_error) throw Error(twin.notice->text);
  } catch (const DeviceLost&) {
    throw;
  } catch (const Error& error) {
    state.notice = {error.what(), true};
    state.against.reset();
    twin_.reset();
    return true;
  }
  link(state, twin);
  twin.veiled = state.veiled;
  twin.playback.speed = state.playback.speed;
  twin.playback.glides = state.playback.glides;
  if (const Outline* outline = twin_->session.outline()) {
    // Two runs begin together and end together, whatever their lengths; recordings keep in step.
    const int steps = std::max(first.outline()->steps(), 1);
    const double share = 1.0 * std::min(state.playback.wanted(), steps) / steps;
    const int in_step = std::min(state.playback.wanted(), std::min(steps, outline->steps()));
    twin.playback.follow(outline->saved != nullptr
                             ? in_step
                             : static_cast<int>(std::lround(share * outline->steps())),
                         *outline);
    twin.playback.advance(seconds, twin_->session.step(), outline->steps());
  }
  return news;
}

void Theatre::draw(Frame& frame, Gui& gui, Rect area, bool with_caption) {
  if (!twin_ || !frame.state.against) return draw_run(frame, stack_, area, with_caption);
  const Contrast contrast = *frame.state.against;
  if (contrast.recording != nullptr && !frame.state.veiled)
    draw_difference(frame, area.cut_top(36), *contrast.recording);
  Rect left = area.cut_left(std::round(area.width() / 2));
  draw_totals(frame, left, contrast);
  draw_run(frame, stack_, left, with_caption);
  if (const Outline* outline = twin_->session.outline();
      outline != nullptr &&
      outline->lab == (contrast.recording != nullptr ? contrast.recording : frame.outline.lab)) {
    const ui::Scope scope("twin");
    link(frame.state, twin_->state);
    Frame other(twin_->state, twin_->session, gui, twin_->pointing);
    Rect right = area;
    draw_totals(other, right, contrast);
    draw_run(other, twin_->stack, right, with_caption);
    twin_->pointing = other.pointing;
    link(twin_->state, frame.state);
  }
  draw::rule_left_of(area, theme::raised);
}

void Theatre::end_frame() {
  if (twin_) twin_->session.end_frame(twin_->state);
}

void Theatre::wait() const {
  if (twin_) twin_->session.wait();
}

}  // namespace warpwalk
