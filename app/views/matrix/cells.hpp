// Draws one pane of the matrix view: its title, its heat map or numbers, and the grid of blocks.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "app/views/frame.hpp"
#include "app/views/matrix/layout.hpp"
#include "app/worker/queries/matrix.hpp"
#include "gpu/analysis/block_tiles.hpp"

namespace warpwalk {

/// What the colours stand for.
struct MatrixColours {
  bool shows_reads = false;
  std::shared_ptr<const ReadCounts> reads;  ///< Null until they are counted.
  std::uint32_t top_count = 2;
  /// Of the panes that are drawn so far. A tile that is a copy has the colours of its matrix.
  std::map<int, Interval> ranges;
};

/// A cell's box, less the gap to its neighbours, which depends on its size.
Rect inside_of_cell(const MatrixPane& pane, glm::ivec2 at);

/// `slot` is unique among the panes of a frame. `tile` is null for a global buffer, and while the
/// trace is not known. `may_look_ahead` shows dimly what the launch will write to unwritten cells.
void draw_matrix_pane(Frame& frame, const MatrixPane& pane, int slot, MatrixColours& colours,
                      const SharedTile* tile, bool may_look_ahead);

/// Zooms and pans, and keeps the cells in the pane. Returns the cell under the mouse.
std::optional<int> steer_matrix_pane(const MatrixPane& pane, const ui::Pointer& pointer,
                                     Camera& camera);

}  // namespace warpwalk
