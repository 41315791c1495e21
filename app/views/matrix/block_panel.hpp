// The matrix view's panel of one block: its shared tiles, and a variable of its threads.
#pragma once

#include "app/views/matrix/scene.hpp"
#include "app/views/matrix/variable.hpp"

namespace warpwalk {

/// Places the scene's tiles within `box`, and draws all but them.
void draw_block_panel(Frame& frame, MatrixScene& scene, const BlockVariable& variable,
                      Camera& tile_camera, Rect box);

}  // namespace warpwalk
