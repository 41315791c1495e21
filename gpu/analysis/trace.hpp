// Builds the trace of one launch: its accesses, and where each written value came from.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu/model/events.hpp"
#include "gpu/model/timeline.hpp"
#include "gpu/model/value.hpp"

namespace warpwalk {

Value value_of(const Timeline& timeline, const Access& access);

/// Sorts a log by thread, and pairs its writes with their sources.
Trace make_trace(const Timeline& timeline, int stage, std::vector<Access> log);

}  // namespace warpwalk
