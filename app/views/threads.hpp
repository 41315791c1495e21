// The threads view: which blocks, warps and lanes worked in this step, and what their addresses
// cost.
#pragma once

#include "app/views/array.hpp"

namespace warpwalk {

class ThreadsView {
 public:
  /// The same at every step of a run, so that the views above it hold still.
  static float height(const Timeline& timeline);

  void draw(Frame& frame, Rect area, Gutters gutters);

 private:
  int chosen_request_ = -1;  ///< Among the warp's; -1 for the dearest.
  int chosen_at_ = 0;
};

}  // namespace warpwalk
