// The primitives of whichever back end this file is being compiled for.
#pragma once

#ifdef __CUDACC__
#include "gpu/runtime/cuda/primitives.cuh"
#else
#include "gpu/runtime/cpu/primitives.hpp"
#endif
