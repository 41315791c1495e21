// Where the flow view's rows and cells go, and which of them lie on the selected value's path.
#pragma once

#include <set>
#include <vector>

#include "app/ui/widgets.hpp"
#include "app/views/frame.hpp"
#include "app/worker/queries/flow.hpp"

namespace warpwalk {

class FlowLayout {
 public:
  /// Shows every row if all fit in `area`. Otherwise it keeps the current step visible, offset by
  /// `scroll`. `scroll` is clamped to the usable range.
  FlowLayout(const Frame& frame, const FlowQuery::Answer& flow, Rect area, Zoom zoom,
             float& scroll);

  Rect area() const { return area_; }
  float cell_height() const { return cell_height_; }
  float y_of(int row) const { return middles_[row]; }
  /// A cell wider than the view is kept within it.
  float x_of(double column, double pitch) const;
  Rect cell(int row, int index) const;
  /// From the row above down to just below this one.
  Rect band(int row) const;
  /// In an export, which cannot be scrolled, a row that does not fit is left out whole.
  bool is_cut(int row) const {
    return !can_scroll_ &&
           std::abs(y_of(row) - area_.centre().y) > (area_.height() - cell_height_) / 2;
  }
  bool is_visible(int row) const {
    return !is_cut(row) && band(row).bottom > area_.top && band(row).top < area_.bottom;
  }

 private:
  const FlowQuery::Answer& flow_;
  Rect area_;
  double first_;
  double count_;
  float cell_height_ = 20;
  bool can_scroll_ = ui::shows_controls();
  std::vector<float> middles_;
};

/// A row, and a cell's index in its buffer.
using FlowNode = std::pair<int, int>;

struct FlowPath {
  std::set<FlowNode> nodes;
  std::set<const Wire*> wires;
};

/// What the selected value was made from and, if asked for, what is made from it.
FlowPath path_of_selection(const Frame& frame, const FlowQuery::Answer& flow);

}  // namespace warpwalk
