// Outlines cells in the memory view: those that a step touches, or that the selection comes from.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "app/views/frame.hpp"
#include "app/views/memory_layout.hpp"

namespace warpwalk {

/// Draws a line around each group of adjacent cells.
void outline_cells(const MemoryPane& pane, const std::set<int>& cells, Colour colour);
/// `box_of` gives `nullopt` for a cell that is not shown.
void mark_selection_and_findings(const Frame& frame,
                                 const std::function<std::optional<Rect>(CellId)>& box_of);

/// Draws over the panes, and returns a few words on what the outlines mean.
std::string draw_memory_marks(Frame& frame, std::span<const MemoryPane> panes);

}  // namespace warpwalk
