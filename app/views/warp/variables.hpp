// The table under the warp view's rows: each variable's value in each lane.
#pragma once

#include "app/views/warp/lane_values.hpp"
#include "app/views/warp/position.hpp"

namespace warpwalk {

class VariablesTable {
 public:
  /// Draws at the bottom of `area`, and removes the used height from it. It takes more than its
  /// usual share if `rows_height` leaves room for that.
  void draw(Frame& frame, const WarpPosition& at, LaneColumns columns, float rows_height,
            Rect& area);

 private:
  void draw_heading(const Frame& frame, const WarpPosition& at, Rect box);

  std::shared_ptr<const WarpLines> lines_;
  int row_ = -1;
  std::vector<LaneVariable> variables_;  ///< After `row_`.
  float height_ = 0;  ///< It shrinks only by much, so that stepping seldom moves it.
  float shown_height_ = 0;
  double scroll_ = 0;
  bool is_closed_ = false;
};

}  // namespace warpwalk
