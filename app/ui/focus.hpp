// Keyboard focus: Tab moves between the controls, and Enter activates the focused one.
#pragma once

#include <cstdint>

#include "app/ui/rect.hpp"

namespace warpwalk::ui {

enum class FocusKey : std::uint8_t { none, next, previous, enter, up, down, leave };

/// Once in each frame, before any control is drawn.
void move_focus(FocusKey key);
bool has_focus();
/// The box of the control that has just received the focus, if it has been drawn in this frame.
const Rect* new_focus();

struct Focus {
  bool held = false;
  bool entered = false;
  int nudge = 0;  ///< 1 for the up key, and -1 for down.
};

/// Registers a control, and draws a focus ring if it has the focus.
Focus focusable(unsigned id, Rect box);

/// For a list or a dialog: the focus stays among the controls that are drawn during its lifetime.
class FocusTrap {
 public:
  FocusTrap();
  FocusTrap(const FocusTrap&) = delete;
  FocusTrap& operator=(const FocusTrap&) = delete;
  ~FocusTrap();
};

}  // namespace warpwalk::ui
