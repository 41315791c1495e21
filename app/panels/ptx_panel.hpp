// The PTX of the function that the warp is in, beside the source.
#pragma once

#include "app/views/warp/position.hpp"

namespace warpwalk {

class PtxPanel {
 public:
  void draw(Frame& frame, Rect area);

 private:
  void load(const WarpPosition& at, double visible);

  std::shared_ptr<const WarpLines> lines_;
  int row_ = -1;
  std::vector<WarpLines::PtxLine> text_;
  double scroll_ = 0;  ///< In lines.
};

}  // namespace warpwalk
