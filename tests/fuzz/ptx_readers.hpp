// The readers of a recording's PTX and of its DWARF. They need nothing of the app.
#pragma once

#include "tests/fuzz/readers.hpp"

namespace warpwalk {

Reader ptx_reader();
Reader dwarf_reader();

}  // namespace warpwalk
