// The source panel: the running variant's text, with this step's lines highlighted.
#pragma once

#include "app/panels/line_notes.hpp"
#include "app/ui/syntax.hpp"
#include "app/views/line_highlights.hpp"

namespace warpwalk {

class SourcePanel {
 public:
  enum class Request : std::uint8_t { none, edit, write_main };

  Request draw(Frame& frame, Rect area);

 private:
  void draw_text(Frame& frame, Rect area, const LineHighlights& highlights,
                 const SourceFocus& focus);
  void draw_compile_errors(const CompileError& compile_error, Rect area);
  void tokenize();

  /// It keeps the files alive, so that no later file can have the address of one of them.
  std::shared_ptr<const void> files_owner_;
  SourceFocus focus_;  ///< The panel scrolls only when this changes.
  const SourceFile* file_ = nullptr;
  const SourceFile* tokenized_ = nullptr;
  std::vector<std::vector<Token>> tokens_;  ///< For each row of `tokenized_`.
  LineNotes notes_;
  double scroll_ = 0;  ///< In lines.
};

}  // namespace warpwalk
