// The inspector: the selected cell, the buffers, a table of one of them, a thread's accesses, and
// the checker's findings.
#pragma once

#include "app/panels/columns.hpp"
#include "app/panels/table_tab.hpp"

namespace warpwalk {

class Inspector {
 public:
  void draw(Frame& frame, Rect area, Dialogs& dialogs);
  void copy(Frame& frame) const { table_.copy(frame); }

 private:
  std::map<InspectorTab, Scroller> scrollers_;
  TableTab table_;
};

// Each draws at the top of `area`, and removes the used height from it.
void draw_cell_tab(Frame& frame, Rect& area);
void draw_buffers_tab(Frame& frame, Rect& area);
void draw_findings_tab(Frame& frame, Rect& area);
void draw_thread_tab(Frame& frame, Rect& area);
/// The top of the thread tab. Returns false if no lane or variable is shown.
bool draw_variable_why(Frame& frame, Rect& area);

}  // namespace warpwalk
