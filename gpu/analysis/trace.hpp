// Builds the trace of one launch: its accesses, and where each written value came from.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu/model/events.hpp"
#include "gpu/model/timeline.hpp"
#include "gpu/model/value.hpp"

namespace warpwalk {

/// The first bytes of the cell, as the access left them.
Value value_of(const Timeline& timeline, const Access& access);
/// The same, and of a large struct also the field that was accessed.
Value value_of(const Timeline& timeline, const Trace& trace, int access);

/// Lists the sources of each write. `seen` has a data flow.
Trace make_trace(int stage, Observation seen);

}  // namespace warpwalk
