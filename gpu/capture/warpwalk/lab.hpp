// The one header that a lab of your own includes. `warpwalk FILE.cu` compiles the file against it,
// for the CPU and for the GPU; docs/own-code.md tells how to write one.
#pragma once

#include "gpu/kernel/porting.hpp"

// Warpwalk puts your file inside this namespace. An editor that reads it alone finds the names so.
using namespace warpwalk;
