// The digits view: each key as a column of digits, with the one that this pass sorts by lit.
#pragma once

#include "app/views/array.hpp"
#include "app/views/marks.hpp"

namespace warpwalk {

class DigitsView {
 public:
  static float wanted_height(const Timeline& timeline);

  void draw(Frame& frame, Rect area, Gutters gutters);

 private:
  VisibleRange visible_;
};

}  // namespace warpwalk
