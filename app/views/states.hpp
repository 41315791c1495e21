// The states view: a buffer of named states, above the buffers that have a cell for each of them.
#pragma once

#include "app/views/array.hpp"

namespace warpwalk {

float states_height(const Timeline& timeline);
void draw_states_view(Frame& frame, Rect area, Gutters gutters);

}  // namespace warpwalk
