// The flow view: steps as rows, with a wire from each cell that was read to the one then written.
#pragma once

#include "app/views/array.hpp"

namespace warpwalk {

class FlowView {
 public:
  void draw(Frame& frame, Rect area, Gutters gutters);

 private:
  float scroll_ = 0;  ///< Away from the present step, until that changes.
  int scrolled_at_ = 0;
  double focus_ = 0;  ///< The share of a long buffer around which its few columns are taken.
};

}  // namespace warpwalk
