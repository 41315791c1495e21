// The image view: the input's picture beside a buffer made from it, under the grid of blocks.
#pragma once

#include "app/views/frame.hpp"

namespace warpwalk {

void draw_image_view(Frame& frame, Rect area);

}  // namespace warpwalk
