// The only header that your own lab includes. docs/own-labs.md explains how to write one.
#pragma once

#define WARPWALK_PLAIN
#define WARPWALK_OWN_LAB

// As in CUDA, the C headers put the overloads of `sqrt` and `abs` in the global namespace.
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <cfloat>
#include <climits>

#ifndef __CUDACC__
#include "gpu/capture/lab/for_editors.hpp"
#endif

#include "gpu/capture/lab/atomics.cuh"
#include "gpu/capture/lab/entry.hpp"
#include "gpu/kernel/run.hpp"
#include "gpu/model/geometry.hpp"

// A span is not a pointer, and the block's size is a setting. A tuned variant chooses its own.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define __restrict__
#ifndef WARPWALK_TUNED
#undef __launch_bounds__
#define __launch_bounds__(...)
#endif
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace warpwalk::inline on_ptx {

/// A buffer's address on the device, for cudaMemcpy, a library, or a launch with <<< and >>>. It
/// holds until the buffer is resized or released, and follows the contents in a swap.
template <class T>
T* device_pointer(Buffer<T> buffer) {
  return static_cast<T*>(warpwalk_lab_pointer(buffer.id()));
}

}  // namespace warpwalk::inline on_ptx

#ifndef WARPWALK_WRAPS_FILE
// Warpwalk compiles your file inside this namespace. This line lets an editor find the same names.
using namespace warpwalk;
#endif
