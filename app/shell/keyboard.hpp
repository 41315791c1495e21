// Turns key presses into actions. app/panels/help.cpp lists the keys.
#pragma once

#include "app/shell/actions.hpp"
#include "app/ui/events.hpp"
#include "app/ui/focus.hpp"

namespace warpwalk {

class Keyboard {
 public:
  Keyboard(WindowState& window, Actions& actions) : window_(window), actions_(actions) {}

  /// Once a frame, before anything is drawn.
  void handle(const FrameEvents& events);

 private:
  ui::FocusKey focus_key_of(const FrameEvents& events) const;
  void press(const Keystroke& stroke);
  void press_with_control(const Keystroke& stroke);
  void press_arrow(const Keystroke& stroke, glm::ivec2 way);
  void press_line_key(int direction, bool over, bool out);
  bool moves_lane(int direction);
  void type(unsigned character);
  void escape();

  WindowState& window_;
  Actions& actions_;
};

}  // namespace warpwalk
