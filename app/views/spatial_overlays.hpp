// What the space view draws of a grid, and of a search by a point or a ray.
#pragma once

#include "app/views/frame.hpp"
#include "app/views/overlay_painter.hpp"
#include "app/worker/queries/space.hpp"

namespace warpwalk {

/// The grid's lines on the walls behind the points, or throughout if it is coarse.
void draw_lattice(const OverlayPainter& overlay, const GridOverlay& lattice);

/// The cell with the number x + nx·(y + ny·z).
Box grid_cell(const GridOverlay& lattice, int id);
/// The cell that a point is in, grown by `reach` cells on each side.
Box cells_around(const GridOverlay& lattice, glm::vec3 point, int reach);
void draw_neighbourhood(const OverlayPainter& overlay, const GridOverlay& lattice, glm::vec3 point);

/// The colour of a node that a search has reached.
Colour mark_colour(int mark);

/// The visited and pruned cells, the ball or the ray, and what has been found.
void draw_search(const Frame& frame, const OverlayPainter& overlay, Rect area,
                 const SpaceQuery::Answer& space);

/// Starts a search in the middle of `bounds`, or ends the current one.
void toggle_search(Frame& frame, const Box& bounds);

/// Moves the query point, or either end of the ray.
class SearchOriginDrag {
 public:
  /// Returns whether it has handled the drag.
  bool follow(Frame& frame, const ui::Pointer& pointer, const OverlayPainter& overlay,
              const Box& bounds);

 private:
  std::vector<glm::vec3> handles_;
  std::optional<std::size_t> held_;
};

}  // namespace warpwalk
