// What stands above and below the warp view's rows.
#pragma once

#include "app/views/warp/lane_values.hpp"
#include "app/views/warp/position.hpp"

namespace warpwalk {

/// Draws at the top of `area`, and removes the used height from it. Returns false if there is no
/// room for the share of active lanes.
bool draw_warp_header(Frame& frame, const WarpPosition& at, Rect& area);
void draw_lane_axis(Frame& frame, const WarpPosition& at, LaneColumns columns, Rect box);
/// Only the states that some row has.
void draw_lane_legend(const WarpLines& lines, Rect room);

}  // namespace warpwalk
