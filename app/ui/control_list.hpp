// Writes each frame's controls to the file WARPWALK_CONTROLS, so that a test can find them by name.
#pragma once

#include <string>
#include <string_view>

#include "app/ui/rect.hpp"

namespace warpwalk::ui {

/// A line of the file is "LEFT TOP RIGHT BOTTOM /SCOPE/.../NAME", in pixels of the window.
/// If the variable is not set, or no list exists, all of this does nothing.
class ControlList {
 public:
  ControlList();
  ControlList(const ControlList&) = delete;
  ControlList& operator=(const ControlList&) = delete;
  ~ControlList();

  static void push_scope(std::string_view name);
  static void pop_scope();
  static void add(std::string_view name, Rect box);

  /// Writes the file when two frames in a row have the same new controls. A single frame is not
  /// enough: the layout follows a click one frame later.
  void end_frame();

 private:
  std::string path_;
  std::string lines_;
  std::string previous_;
  std::string written_;
  std::string scope_;
};

}  // namespace warpwalk::ui
