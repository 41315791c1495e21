// The flow view: steps as rows, with a wire from each cell that was read to the one then written.
#pragma once

#include "app/views/array.hpp"
#include "app/views/marks.hpp"

namespace warpwalk {

class FlowView {
 public:
  void draw(Frame& frame, Rect area, Gutters gutters);

 private:
  float scroll_ = 0;  ///< Away from the present step, until that changes.
  int scrolled_at_ = 0;
  VisibleRange visible_;
};

}  // namespace warpwalk
