// Includes the primitives of the back end that this file is being compiled for.
#pragma once

#ifdef __CUDACC__
#include "gpu/kernel/cuda_primitives.cuh"
#else
#include "gpu/kernel/cpu_primitives.hpp"
#endif
