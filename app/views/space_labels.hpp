// What the space view labels: a few points one by one, the focused node, and a grid's cells.
#pragma once

#include "app/views/frame.hpp"
#include "app/views/overlay_painter.hpp"
#include "app/worker/queries/space.hpp"

namespace warpwalk {

/// Outlines the node's cell, and drops its labelled points onto its axis.
void draw_focus(const Frame& frame, const OverlayPainter& overlay, Rect area,
                const Reply<SpaceQuery>& space, const TreeNode& node);

/// Points outside `focus`, which may be null, are dimmed. Returns the point under `mouse`.
std::optional<int> draw_items(const Frame& frame, const OverlayPainter& overlay, Rect area,
                              const SpaceQuery::Answer& space, const TreeNode* focus, Vec2 mouse);

/// Numbers the cells, or the corner ones if they are many, and shows their ranges of `order`.
void draw_grid_cells(const Frame& frame, const OverlayPainter& overlay, Rect area,
                     const GridOverlay& grid, const SpaceQuery::Answer& space);

}  // namespace warpwalk
