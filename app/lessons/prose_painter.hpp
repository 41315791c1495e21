// Draws a page's text, for the window and for a PDF.
#pragma once

#include "app/lessons/prose.hpp"
#include "app/ui/rect.hpp"

namespace warpwalk {

/// Draws at the top of `room`, and removes the used height from it.
void draw_prose(Rect& room, const Prose& prose);

}  // namespace warpwalk
