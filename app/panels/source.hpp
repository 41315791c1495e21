// The source panel: the running variant's own text, with this step's lines lit.
#pragma once

#include "app/views/lit_lines.hpp"

namespace warpwalk {

class SourcePanel {
 public:
  void draw(Frame& frame, Rect area);

 private:
  SourceFocus focus_;  ///< The panel scrolls only when this changes.
  const SourceFile* file_ = nullptr;
  double scroll_ = 0;  ///< In lines.
};

}  // namespace warpwalk
