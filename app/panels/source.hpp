// The source panel: the running variant's text, with this step's lines highlighted.
#pragma once

#include "app/panels/syntax.hpp"
#include "app/views/line_highlights.hpp"

namespace warpwalk {

class SourcePanel {
 public:
  /// Returns whether the user wants to edit the text.
  bool draw(Frame& frame, Rect area);

 private:
  void draw_text(Frame& frame, Rect area, const LineHighlights& highlights,
                 const SourceFocus& focus);
  void draw_compile_errors(const CompileError& compile_error, Rect area);
  void tokenize();

  SourceFocus focus_;  ///< The panel scrolls only when this changes.
  const SourceFile* file_ = nullptr;
  const SourceFile* tokenized_ = nullptr;
  std::vector<std::vector<Token>> tokens_;  ///< For each row of `tokenized_`.
  double scroll_ = 0;                       ///< In lines.
};

}  // namespace warpwalk
