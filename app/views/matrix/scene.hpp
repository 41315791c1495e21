// The panes that the matrix view shows in one frame, and what is known of them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/views/matrix/cells.hpp"

namespace warpwalk {

struct MatrixScene {
  const Stage* launch = nullptr;
  bool is_running = false;  ///< The step is in `launch`, which is a kernel.
  bool is_small = false;    ///< Running it again takes no time to speak of.
  std::int64_t block = 0;
  std::vector<MatrixPane> matrices;
  std::vector<MatrixPane> tiles;
  const BlockTiles* traced = nullptr;
  MatrixColours colours;
  std::optional<Rect> variable;
  std::string note;

  const MatrixPane* find(int buffer) const {
    for (const auto* panes : {&matrices, &tiles}) {
      const auto found = std::ranges::find(*panes, buffer, &MatrixPane::buffer);
      if (found != panes->end()) return &*found;
    }
    return nullptr;
  }
  const SharedTile* tile(int buffer) const {
    return traced != nullptr && traced->tiles.contains(buffer) ? &traced->tiles.at(buffer)
                                                               : nullptr;
  }
  /// The box of a matrix that the block writes.
  std::optional<CellBox> own_cells(const MatrixPane& like) const {
    for (const MatrixPane& pane : matrices) {
      if (traced != nullptr && pane.sides() == like.sides() &&
          traced->written.contains(pane.buffer))
        return bounds_of(boxes_of(traced->written.at(pane.buffer), pane.columns));
    }
    return std::nullopt;
  }
};

}  // namespace warpwalk
