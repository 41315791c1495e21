// The source panel: the running variant's own text, with this step's lines lit.
#pragma once

#include "app/views/lit_lines.hpp"

namespace warpwalk {

class SourcePanel {
 public:
  /// Gives whether the user wants to edit the text.
  bool draw(Frame& frame, Rect area);

 private:
  void draw_text(Frame& frame, Rect area, const Lights& lights, const SourceFocus& focus);
  void draw_rejected(const CompileError& compile_error, Rect area);

  SourceFocus focus_;  ///< The panel scrolls only when this changes.
  const SourceFile* file_ = nullptr;
  double scroll_ = 0;  ///< In lines.
};

}  // namespace warpwalk
