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

/// One instruction of one warp: each lane's nth access to a buffer at a line.
struct WarpRequest {
  static constexpr std::int64_t idle = -1;

  int warp = 0;
  Place place;
  int buffer = 0;  ///< -1 for a shuffle or a ballot.
  AccessKind kind = AccessKind::read;
  /// From the start of the buffer, which is aligned, or of the block's shared memory.
  /// For a shuffle it is the lane that a value came from, and for a ballot the vote.
  std::array<std::int64_t, warp_size> addresses{};
  int sectors = 0;    ///< Global memory: how many are touched.
  int conflicts = 0;  ///< Shared memory: the passes over the banks beyond the fewest possible.
  int queue = 0;      ///< An atomic: the most lanes that meet at one address.
};

/// The requests of one block between two barriers, by warp and then in the order first made.
std::vector<WarpRequest> requests_of(const Timeline& timeline, const Trace& trace, unsigned block,
                                     int barriers);

}  // namespace warpwalk
