// The left panel for a program or its recording: arguments, settings, launches and output.
#pragma once

#include <memory>
#include <vector>

#include "app/panels/columns.hpp"
#include "app/panels/dialogs.hpp"
#include "app/panels/output_list.hpp"
#include "app/views/frame.hpp"

namespace warpwalk {

class ProgramPanel {
 public:
  /// The run must be a program's. Returns whether the user wants to open a file.
  bool draw(Frame& frame, Rect area, Dialogs& dialogs);

 private:
  void read(const RunInfo& run_info);
  void draw_settings(Frame& frame, Rect& area);
  void draw_launches(Frame& frame, Rect& area);
  void draw_output(Frame& frame, Rect area, Dialogs& dialogs);

  std::shared_ptr<const Timeline> timeline_;  ///< Of the run that has been read.
  std::vector<const Stage*> launches_;
  OutputList output_;
  Scroller settings_;
  double first_launch_ = 0;
  int step_in_sight_ = -1;
};

}  // namespace warpwalk
