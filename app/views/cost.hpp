// The cost view: what a plane would cost at each place along each axis of one node.
#pragma once

#include "app/views/frame.hpp"

namespace warpwalk {

void draw_cost_view(Frame& frame, Rect area);

}  // namespace warpwalk
