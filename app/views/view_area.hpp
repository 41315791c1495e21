// The middle of the window, and all of a render: one run's views, or two runs side by side.
#pragma once

#include <functional>
#include <optional>

#include "app/views/difference_panel.hpp"
#include "app/views/stack.hpp"

namespace warpwalk {

class ViewArea {
 public:
  /// The second run has a `device` of its own, which must outlive the `Gui`.
  ViewArea(Device& device, std::function<void()> wake) : device_(device), wake_(std::move(wake)) {}

  /// Collects the second run's updates, and makes it follow the first. Returns whether there were
  /// any.
  bool begin_frame(State& state, const Session& first, double seconds);
  void draw(Frame& frame, Gui& gui, Rect area, bool with_caption = true);
  void end_frame();

  bool busy() const { return second_ && second_->session.busy(); }
  void wait() const;
  /// Of the second run; null if there is none.
  const RunInfo* second_run_info() const { return second_ ? second_->session.run_info() : nullptr; }
  /// Seconds until the second run needs another frame.
  double rest() const { return second_ ? second_->state.playback.rest() : INFINITY; }

 private:
  struct ComparedRun {
    ComparedRun(Device& device, const std::function<void()>& wake) : session(device, wake) {}

    Session session;
    State state;
    ViewStack stack;
    Pointing pointing;
  };

  Device& device_;
  std::function<void()> wake_;
  ViewStack stack_;
  DifferencePanel difference_;
  std::optional<ComparedRun> second_;
};

std::unique_ptr<Device> open_device_like(const Device& device);

}  // namespace warpwalk
