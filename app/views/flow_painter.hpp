// Draws the flow view's rows and wires: past steps tinted, the current one bright, later ones dim.
#pragma once

#include "app/views/flow_layout.hpp"

namespace warpwalk {

/// `whole` also holds the labels at the left and the buffers' names at the right.
void paint_flow(const Frame& frame, const FlowQuery::Answer& flow, const FlowLayout& layout,
                Rect whole);

}  // namespace warpwalk
