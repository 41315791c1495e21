// warpwalk [SOURCE]: the window's loop. It draws only while something moves, and otherwise sleeps.
#include "app/gl/window.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/cli/headless_run.hpp"
#include "app/shell/main_window.hpp"
#include "app/state/reloader.hpp"
#include "app/ui/control_list.hpp"

namespace warpwalk {
namespace {

double seconds_since(Clock::time_point then) {
  return std::chrono::duration<double>(Clock::now() - then).count();
}

std::string window_title(const Session& session) {
  const RunInfo& run_info = *session.run_info();
  if (run_info.is_partial) return fmt::format("Warpwalk · {} · input", run_info.name);
  const std::optional<WarpLine> line = session.position().line;
  return fmt::format("Warpwalk · {} · step {}/{}{}", run_info.name, session.step(),
                     run_info.steps(), line ? fmt::format(" · line {}", line->line) : "");
}

/// Decides how long the loop may sleep.
class FramePacer {
 public:
  /// Returns the seconds since the last frame.
  double begin_frame() { return seconds_since(std::exchange(frame_start_, Clock::now())); }

  /// An immediate-mode frame reacts to the previous frame, so an event needs a few frames to show.
  void keep_drawing() {
    frames_due_ = 3;
    tooltip_due_ = true;
    last_event_ = Clock::now();
  }

  double rest(double until_playback, bool busy) {
    constexpr double frame_seconds = 1.0 / 60;
    constexpr double tooltip_seconds = 0.6;
    const double next_frame = frame_seconds - seconds_since(frame_start_);
    if (frames_due_-- > 0) return next_frame;
    frames_due_ = 0;
    if (tooltip_due_ && seconds_since(last_event_) > tooltip_seconds) {
      tooltip_due_ = false;
      return 0;
    }
    // The worker wakes the loop when it has results. In between, only its progress bar moves.
    const double until_tooltip =
        tooltip_due_ ? tooltip_seconds - seconds_since(last_event_) : INFINITY;
    return std::max(std::min({until_playback, until_tooltip, busy ? 0.04 : INFINITY}), next_frame);
  }

 private:
  Clock::time_point frame_start_ = Clock::now();
  Clock::time_point last_event_;
  int frames_due_ = 3;
  bool tooltip_due_ = false;
};

/// If it throws `DeviceLost`, `state` is left as it was at that moment.
void show(const Options& options, const ChosenDevice& chosen, gl::Window& window, State& state,
          const std::optional<Lesson>& lesson) {
  PreferenceFile kept;
  Preferences preferences = kept.saved();
  const std::unique_ptr<Device> second_device = open_device_like(*chosen.device);
  const gl::ChosenTransfer transfer = gl::choose_transfer(*chosen.device, options.display);
  Gui gui(*transfer.transfer, window.scale());
  Events events(window);
  Session session(*chosen.device, gl::Window::wake);
  session.set_interactive();
  ViewArea view_area(*second_device, gl::Window::wake);
  Reloader reloader(gl::Window::wake);
  WindowState shared{state,
                     session,
                     view_area,
                     gui,
                     preferences,
                     {options.theme ? std::optional(options.theme == "light") : std::nullopt,
                      options.scale, options.present, options.source.empty() && !lesson}};
  MainWindow main_window(shared, {transfer.transfer->path(), chosen.advice + transfer.advice});
  if (lesson) main_window.play(*lesson);
  FramePacer pacer;
  ui::ControlList control_list;

  while (!window.is_closing() && !shared.quit) {
    // A minimized window has no pixels, and some drivers would block its buffer swap forever.
    if (window.is_minimized()) {
      gl::Window::wait(INFINITY);
      continue;
    }
    const double seconds = pacer.begin_frame();
    if (session.begin_frame(state)) {
      gui.start_ahead(session.new_pictures());
      pacer.keep_drawing();
    }
    reloader.update(state, session);
    if (const RunInfo* run_info = session.run_info()) {
      if (session.has_recorded(state.spec)) state.attempt([&] { state.go_to_pending(*run_info); });
      if (session.spec().source == state.spec.source)
        state.playback.advance(seconds, session.step(), *run_info);
      window.set_title(window_title(session));
      if (const auto warning = kept.take_warning()) state.notice = {*warning, true};
    }
    if (view_area.begin_frame(state, session, seconds)) pacer.keep_drawing();

    window.fill_screen(shared.options.presenting);
    const glm::ivec2 pixels = glm::max(window.pixels(), 1);
    main_window.restyle(pixels, window.scale());
    const FrameEvents happened = events.deliver(gui.scale());
    if (happened.any) pacer.keep_drawing();
    main_window.draw(gui.begin(pixels), happened);
    session.end_frame(state);
    view_area.end_frame();
    gui.end();
    main_window.save_picture(pixels);
    window.present();
    control_list.end_frame();
    if (!ui::is_mouse_down()) kept.save(preferences);
    const bool busy = session.busy() || view_area.busy() || shared.exporter.busy();
    gl::Window::wait(
        events.waiting() ? 0 : pacer.rest(std::min(state.playback.rest(), view_area.rest()), busy));
  }
  kept.save(preferences);
}

/// A GPU run may be too large for the CPU, or use a variant that needs CUDA.
void fit_to_cpu(Spec& spec) {
  if (!spec.source->can.change_settings) return;
  const int most = spec.source->size_of(1 << 20);
  if (spec.given.has("variant") && spec.source->needs_gpu(spec.given.text("variant")))
    spec.given.erase("variant");
  if (spec.settings().whole("size") > most) spec.change("size", std::to_string(most));
}

}  // namespace

int show_window(const Options& options, const std::function<ChosenDevice()>& choose) {
  State state = state_from(view_arguments_of(options));
  state.checking = Checking::if_quick;
  state.spec.follow_size = true;
  if (!options.step) state.playback.play();
  const std::optional<Lesson> lesson =
      options.lesson.empty() ? std::nullopt : std::optional(open_lesson(options.lesson));
  const ChosenDevice chosen = choose();
  gl::Window window(true);
  try {
    show(options, chosen, window, state, lesson);
  } catch (const DeviceLost& loss) {
    // Never fall back from a device that the user named.
    if (options.device != "auto" || options.display != "auto") throw;
    fit_to_cpu(state.spec);
    state.against.reset();
    state.notice = {fmt::format("The window continues on the CPU. {}", loss.what())};
    show(options, {open_cpu_device(), loss.what()}, window, state, lesson);
  }
  return 0;
}

int window_command(const Options& options) {
  return show_window(options, [&] { return choose_device(options); });
}

}  // namespace warpwalk
