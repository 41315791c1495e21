// Makes a lab's buffer of pixels.
#pragma once

#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// A generated picture is 3 by 2, so `size` is cut down to fill its rows.
void add_picture(InputSetup& made, const char* name);

}  // namespace warpwalk
