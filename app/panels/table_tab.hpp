// The inspector's table: any buffer, however long, of which only the visible rows are fetched.
#pragma once

#include "app/panels/dialogs.hpp"
#include "app/views/frame.hpp"
#include "app/worker/queries/table.hpp"

namespace warpwalk {

class TableTab {
 public:
  void draw(Frame& frame, Rect area, Dialogs& dialogs);
  /// Copies the selected rows to the clipboard.
  void copy(Frame& frame) const;

 private:
  void draw_tools(Frame& frame, Rect row, int buffer, Dialogs& dialogs);
  void draw_search(Frame& frame, Rect row, int buffer);
  void draw_rows(Frame& frame, Rect area, int buffer);
  void draw_row(const Frame& frame, Rect row, int index, const RowsQuery::Answer& rows) const;
  /// The first and last of the selected rows.
  std::optional<std::pair<int, int>> marked(const Frame& frame, int buffer) const;

  double first_row_ = 0;
  Notation notation_ = Notation::decimal;
  std::string sought_;
  /// The selected cell from which the range to `other_end_` starts.
  std::optional<NamedCell> anchor_;
  int other_end_ = 0;
  std::optional<CellId> followed_;
};

}  // namespace warpwalk
