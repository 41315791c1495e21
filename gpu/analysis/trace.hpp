// The accesses of one launch, and what they say about where each written value came from.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu/model/timeline.hpp"
#include "gpu/model/value.hpp"

namespace warpwalk {

/// A write and the reads behind it. Each number is a position in `Trace::accesses`.
struct Transfer {
  int write;
  /// The write has the type and the bits of its one source. Otherwise it is computed from them.
  bool copied;
  std::vector<int> sources;
};

struct Trace {
  int stage = 0;
  bool whole = false;               ///< It holds every access of the launch.
  bool truncated = false;           ///< It lacks some of what was asked for.
  std::vector<Access> accesses;     ///< By block, by thread, and then in the order made.
  std::vector<Transfer> transfers;  ///< One for each write, by the barriers before it.
};

inline CellId cell_of(const Access& access) { return {access.buffer, access.cell}; }

Value value_of(const Timeline& timeline, const Access& access);

/// Sorts a log by thread, and pairs its writes with their sources.
Trace make_trace(const Timeline& timeline, int stage, std::vector<Access> log);

}  // namespace warpwalk
