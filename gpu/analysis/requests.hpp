// What a warp's addresses cost: 32-byte sectors in global memory, bank conflicts in shared memory.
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
struct WarpRequest : WarpEvent {
  int sectors = 0;    ///< Global memory: how many are touched.
  int conflicts = 0;  ///< Shared memory: the passes over the banks beyond the fewest possible.
  int queue = 0;      ///< An atomic: the most lanes that meet at one address.
};

/// A request is each lane's nth access to a buffer at a line.
/// The requests of one block between two barriers, by warp and then in the order first made.
std::vector<WarpRequest> requests_of(const Timeline& timeline, const Trace& trace, unsigned block,
                                     int barriers);

}  // namespace warpwalk
