// The settings panel: the lab's settings, where its input comes from, and what to do to its run.
#pragma once

#include "app/panels/columns.hpp"
#include "app/views/frame.hpp"

namespace warpwalk {

/// Asks which columns to read, if the file has several that fit.
void ask_for_columns(Frame& frame, Rect views);

class SettingsPanel {
 public:
  /// Returns whether the user wants to open a file.
  bool draw(Frame& frame, Rect area);

 private:
  Scroller scroller_;
};

/// The lab's faults, and null for the choice that removes the active fault.
std::vector<const Fault*> fault_choices(const Spec& spec);
std::string fault_title(const Fault* fault);

}  // namespace warpwalk
