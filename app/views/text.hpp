// The text view: each buffer of bytes as characters, in rows of one length so that any offset of a
// long file is a scroll away.
#pragma once

#include <map>

#include "app/views/frame.hpp"

namespace warpwalk {

class TextView {
 public:
  /// The height at which all of a short text is seen.
  static float wanted_height(const Timeline& timeline, float width);

  void draw(Frame& frame, Rect area);

 private:
  void draw_pane(Frame& frame, Rect area, int buffer);

  std::map<int, double> first_rows_;
};

}  // namespace warpwalk
