// Infers the length of a flat buffer's rows from the addresses that threads use.
#pragma once

#include <map>

#include "gpu/analysis/tracer.hpp"

namespace warpwalk {

/// By buffer, for those of a launch whose accesses show rows. The cells that go to adjacent rows of
/// a tile are a row apart. Failing that, so are those of neighbours in a two-dimensional launch, or
/// else those of successive passes of one thread's loop.
/// A width always divides the buffer's length.
std::map<int, int> infer_row_widths(Tracer& tracer, int stage);

}  // namespace warpwalk
