// The keyboard's way to every control: Tab moves among them, and Enter works the one in focus.
#pragma once

#include <cstdint>

#include "app/ui/rect.hpp"

namespace warpwalk::ui {

enum class FocusKey : std::uint8_t { none, next, previous, enter, up, down, leave };

/// Once in each frame, before any control is drawn.
void move_focus(FocusKey key);
bool has_focus();
/// Where the focus has just been moved to, if that control is drawn by now.
const Rect* new_focus();

struct Focus {
  bool held = false;
  bool entered = false;
  int nudge = 0;  ///< 1 for the up key, and -1 for down.
};

/// Enrols a control, and rings it if it is in focus.
Focus focusable(unsigned id, Rect box);

/// A list or a dialog. While one is on show, the focus keeps to the controls in its lifetime.
class FocusTrap {
 public:
  FocusTrap();
  FocusTrap(const FocusTrap&) = delete;
  FocusTrap& operator=(const FocusTrap&) = delete;
  ~FocusTrap();
};

}  // namespace warpwalk::ui
