// What the flow view asks: some steps as rows of cells, with the wires that the trace gives.
#pragma once

#include <map>
#include <vector>

#include "app/worker/queries/array.hpp"

namespace warpwalk {

struct Wire {
  static constexpr int no_row = -1;

  int from_row;  ///< Where the source was last drawn, if it was.
  CellId from;
  double from_column;
  Value value;
  int to;
  bool copied;
  bool carried;          ///< No thread wrote the cell. The wire only shows that its value stayed.
  bool added = false;    ///< It is one term of a sum.
  bool decides = false;  ///< It only chose the address, or a branch to the write.
};

/// What one step left in one buffer.
struct FlowRow {
  int step;
  Cells cells;
  int length;
  double pitch;
  bool traced = true;
  /// It repeats, from further up, the cells that the next row is made from.
  bool is_echo = false;
  std::vector<bool> drawn;  ///< By cell. The others are hidden, so that a tree is visible.
  std::vector<Wire> wires;
  std::vector<Touch> touches;

  bool has(int index) const { return cells.at(index) != nullptr && drawn[index - cells.first]; }
};

struct FlowQuery {
  struct Answer {
    double columns = 1;
    std::vector<FlowRow> rows;
    std::map<int, Interval> ranges;  ///< Of each buffer's first field, over all of its rows.
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::run;
  static constexpr int most_cells_in_row = 400;

  Zoom zoom;
  int first_step = 0;
  int last_step = 0;
  bool tags = false;  ///< Show the tags, such as a sort's indices, instead of the values.

  bool operator==(const FlowQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
