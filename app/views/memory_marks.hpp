// Outlines cells in the memory view: those that a step touches, or that the selection comes from.
#pragma once

#include <span>
#include <string>

#include "app/views/frame.hpp"
#include "app/views/memory_layout.hpp"

namespace warpwalk {

/// Draws over the panes, and returns a few words on what the outlines mean.
std::string draw_memory_marks(Frame& frame, std::span<const MemoryPane> panes);

}  // namespace warpwalk
