// The cost of a warp's addresses: 32-byte sectors in global memory, bank conflicts in shared.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gpu/analysis/trace.hpp"

namespace warpwalk {

constexpr int sector_bytes = 32;
constexpr int bank_count = 32;
constexpr int bank_bytes = 4;

/// An event with its cost.
struct LaneRequest : WarpEvent {
  int sectors = 0;    ///< Global memory: the number of sectors accessed.
  int conflicts = 0;  ///< Shared memory: extra passes over the banks, above the minimum.
  int queue = 0;      ///< Atomics: the largest number of lanes that use one address.
};

/// Returns the requests of one block between two barriers, sorted by warp and then by first access.
/// Without a data flow, a request consists of each lane's nth access to one buffer on one line.
std::vector<LaneRequest> requests_of(const Timeline& timeline, const Trace& trace, unsigned block,
                                     int barriers);

}  // namespace warpwalk
