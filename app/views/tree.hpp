// The tree view: nodes and links, over the ranges of `order` that they hold.
#pragma once

#include "app/views/frame.hpp"

namespace warpwalk {

void draw_tree_view(Frame& frame, Rect area);

}  // namespace warpwalk
