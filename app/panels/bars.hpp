// The three bars across the window: labs at the top, and the timeline and the status at the bottom.
#pragma once

#include <string>

#include "app/panels/dialogs.hpp"
#include "app/views/frame.hpp"

namespace warpwalk {

/// How the app is drawing, for the status bar.
struct Machine {
  std::string path;    ///< "interop", "copy" or "cpu".
  std::string advice;  ///< How to get a faster path. Empty if there is none.
};

/// A button or a menu entry.
struct Action {
  std::string title;
  std::function<void()> perform;
  std::string help;
};

/// The `buttons` that do not fit go at the top of the `menu`.
void draw_top_bar(Frame& frame, Rect area, const std::vector<Action>& buttons,
                  std::vector<Action> menu);
void draw_timeline(Frame& frame, Rect area);
void draw_status(Frame& frame, Rect area, const Machine& machine);

/// The costs measured so far. Calling it also requests further measurements.
const Costs* known_costs(const Frame& frame);
/// "4 blocks × 32 threads", or a description of a stage that is not a launch.
std::string launch_shape(const Stage& stage);

}  // namespace warpwalk
