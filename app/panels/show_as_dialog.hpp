// The dialog that shows a buffer's bytes as points, an image, text, or another type or shape.
#pragma once

#include "app/panels/dialogs.hpp"
#include "app/views/frame.hpp"

namespace warpwalk {

/// The dialog begins with the selected cell's buffer, or else the one that the step writes.
void draw_show_as_button(Frame& frame, Rect box, Dialogs& dialogs);

}  // namespace warpwalk
