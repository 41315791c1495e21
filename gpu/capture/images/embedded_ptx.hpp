// The PTX that -lineinfo leaves in a cubin.
#pragma once

#include <string>
#include <vector>

#include "gpu/capture/images/cubin.hpp"

namespace warpwalk::images {

/// One text for each file that was linked into it, with `.loc` and `.file` directives restored.
/// Instructions that ptxas has folded into others get line 0.
std::vector<std::string> embedded_ptx(const Cubin& cubin);

}  // namespace warpwalk::images
