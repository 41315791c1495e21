// What the threads of a launch did: how to ask a source for it, and the forms of the answer.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "gpu/device/memory.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

/// What to learn from one execution of a kernel. The default asks for nothing, at full speed.
struct Probe {
  int stop = 0;  ///< The barrier at which to stop and keep shared memory; 0 for none.
  bool count_barriers = false;
  bool count_accesses = false;
  std::vector<KeyRange> threads;  ///< Sorted and disjoint, as `cells` is.
  std::vector<KeyRange> cells;
  bool writes_only = false;
  bool log_syncs = false;
  unsigned capacity = 1U << 20;  ///< The most entries to log.

  bool logs() const { return !threads.empty() || !cells.empty(); }
  bool operator==(const Probe&) const = default;
};

struct Observation {
  std::vector<Place> barriers;
  std::vector<Access> log;
  std::uint64_t accesses = 0;    ///< Counted or met; more than `log` holds if that overflowed.
  std::map<int, Memory> shared;  ///< By buffer, after a stop.
};

/// One warp's instruction.
struct WarpEvent {
  int warp = 0;
  Place place;
  int buffer = 0;  ///< -1 for a shuffle or a ballot.
  AccessKind kind = AccessKind::read;
  int width = 0;       ///< The bytes that each lane accesses.
  unsigned lanes = 0;  ///< A bit for each active lane.
  /// From the start of the buffer, which is aligned, or of the block's shared memory.
  /// For a shuffle it is the lane that a value came from, and for a ballot the vote.
  std::array<std::int64_t, warp_size> addresses{};

  bool is_active(int lane) const { return (lanes >> lane & 1U) != 0; }
};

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

}  // namespace warpwalk
