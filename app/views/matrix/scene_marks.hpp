// What the matrix view draws over its panes: the links of a block, and the selection.
#pragma once

#include "app/views/matrix/scene.hpp"
#include "app/views/matrix/variable.hpp"

namespace warpwalk {

/// Outlines what the block reads and writes, and links its tiles to where they were loaded from.
void mark_block(MatrixScene& scene, const BlockVariable& variable);

/// Outlines the sources of the selected cell, and chooses the thread that writes it.
class SelectionMarks {
 public:
  void draw(Frame& frame, MatrixScene& scene);
  void note_click() { was_clicked_ = true; }

 private:
  std::optional<NamedCell> followed_;  ///< The last selection whose writer was chosen.
  bool was_clicked_ = false;
};

}  // namespace warpwalk
