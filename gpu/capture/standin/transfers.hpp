// Checks, performs and records copies and fills.
#pragma once

#include "gpu/capture/standin/runtime.hpp"

namespace warpwalk::standin {

/// Rows of bytes, in slices.
struct Rows {
  const void* start;
  std::uint64_t pitch = 0;
  std::uint64_t slice_pitch = 0;
};

/// Both throw `CallError`. The extent's width is in bytes.
void copy_rows(Runtime& runtime, Rows to, Rows from, cudaExtent extent, cudaMemcpyKind kind);
void fill_rows(Runtime& runtime, Rows to, int value, cudaExtent extent);

}
