// The only header that a variant needs, for both nvcc and the host compiler.
#pragma once

#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>

#include "gpu/kernel/run.hpp"
#include "gpu/model/geometry.hpp"

// A variant's kernel is inlined into `machine::entry`, which is the real __global__ function.
#undef __global__
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
#define __global__ __device__ __forceinline__
