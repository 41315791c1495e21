// The table under the warp view's rows: each variable's value in each lane.
#pragma once

#include "app/views/warp/lane_values.hpp"
#include "app/views/warp/position.hpp"

namespace warpwalk {

class VariablesTable {
 public:
  /// Draws at the bottom of `area`, and removes the used height from it.
  void draw(Frame& frame, const WarpPosition& at, LaneColumns columns, Rect& area);

 private:
  void draw_heading(const Frame& frame, const WarpPosition& at, Rect box);

  std::shared_ptr<const WarpLines> lines_;
  int row_ = -1;
  std::vector<LaneVariable> variables_;  ///< After `row_`.
  float height_ = 0;  ///< It only grows during a launch, so that stepping moves nothing.
  double scroll_ = 0;
  bool is_closed_ = false;
};

}  // namespace warpwalk
