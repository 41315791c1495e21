// Makes a lab's buffer of pixels.
#pragma once

#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// A generated picture has the aspect ratio 3:2. `size` is rounded down to whole rows.
void add_picture(InputSetup& made, const char* name);

}  // namespace warpwalk
