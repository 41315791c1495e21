// The only header that your own lab includes. `warpwalk FILE.cu` compiles the file with it, for the
// CPU and for the GPU. docs/own-code.md explains how to write a lab.
#pragma once

#include "gpu/kernel/porting.hpp"

// Warpwalk compiles your file inside this namespace. This line lets an editor find the same names.
using namespace warpwalk;
