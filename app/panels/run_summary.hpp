// What is shown of a run that has no settings or no code: a list of facts, and its steps.
#pragma once

#include "app/panels/columns.hpp"
#include "app/panels/dialogs.hpp"
#include "app/views/frame.hpp"

namespace warpwalk {

class RunSummary {
 public:
  /// Returns whether the user wants to open a file.
  bool draw_facts(Frame& frame, Rect area, Dialogs& dialogs);
  void draw_steps(Frame& frame, Rect area);

 private:
  Scroller facts_;
  double first_row_ = 0;
  int step_in_sight_ = -1;
};

}  // namespace warpwalk
