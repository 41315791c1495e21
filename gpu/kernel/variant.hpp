// The only header that a variant needs, for every compiler. With WARPWALK_PLAIN it is plain CUDA.
#pragma once

#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>

#include "gpu/kernel/run.hpp"
#include "gpu/model/geometry.hpp"

// A variant's kernel is called by `machine::entry`, which is the real __global__ function.
#undef __global__
#ifdef WARPWALK_PLAIN
#define __global__ __device__
#else
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
#define __global__ __device__ __forceinline__
#endif
