// The marks over the matrix view's panes: outlines of cells, and ribbons from one pane to another.
#pragma once

#include <optional>

#include "app/views/matrix/layout.hpp"
#include "gpu/analysis/block_tiles.hpp"
#include "gpu/raster/colour.hpp"

namespace warpwalk {

/// The cells of a pane, counted from its first.
RangeSet cells_in(const MatrixPane& pane, const CellRanges& cells);

/// Returns the box around those in view, if any are.
std::optional<Rect> outline_region(const MatrixPane& pane, const RangeSet& cells, Colour colour,
                                   float thickness = 2);
void dim_outside(const MatrixPane& pane, CellBox kept);

/// A band with an arrow, between the sides of two boxes that face each other.
void draw_ribbon(Rect from, Rect to, Colour colour);
void draw_dashed_arrow(Rect from, Rect to, Colour colour);

/// The cells of a tile that were loaded from the block's own part of a matrix, which is `own`.
/// `nullopt` unless that is a box, and other cells were loaded from around it: a halo.
std::optional<CellBox> inside_of_halo(const SharedTile& tile, int tile_columns,
                                      const MatrixPane& source, CellBox own);

}  // namespace warpwalk
