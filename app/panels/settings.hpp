// The settings panel: a control for each of the lab's settings, and the choice of input.
#pragma once

#include "app/panels/dialogs.hpp"
#include "app/views/frame.hpp"

namespace warpwalk {

class SettingsPanel {
 public:
  void draw(Frame& frame, Rect area, Dialogs& dialogs);

 private:
  double scroll_ = 0;
  float content_height_ = 0;
};

}  // namespace warpwalk
