// What the threads of a launch did: the request to a source (`Probe`), and the types of the answer.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "gpu/device/memory.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

struct DataFlow;

/// What to record during one execution of a kernel. The default records nothing, at full speed.
struct Probe {
  /// How far to look for the accesses to `cells`, for a source that need not run every block.
  enum class Search : std::uint8_t {
    whole,          ///< In every block.
    until_written,  ///< Until a write to each cell is found.
    nearby,         ///< In the blocks where they are likely, for a short time.
  };

  int stop = 0;  ///< The barrier at which to stop and save shared memory. 0 for none.
  bool count_barriers = false;
  bool count_accesses = false;
  std::vector<KeyRange> threads;  ///< `threads` and `cells` must be sorted and disjoint.
  std::vector<KeyRange> cells;
  bool writes_only = false;
  bool fills_only = false;  ///< Of the writes, only those that leave the bytes of the fill.
  bool log_syncs = false;
  Search search = Search::whole;
  /// Run whole warps, even if the steps show an execution of a lane at a time.
  bool in_lockstep = false;
  unsigned capacity = 1U << 20;  ///< The most entries to log.

  bool logs() const { return !threads.empty() || !cells.empty(); }
  bool operator==(const Probe&) const = default;
};

struct Observation {
  std::vector<Place> barriers;
  std::vector<Access> log;
  /// The total count. It exceeds the size of `log` if the log overflowed.
  std::uint64_t accesses = 0;
  std::map<int, Memory> shared;  ///< By buffer, after a stop.
  /// What the interpreter saw besides the accesses. Null if nothing was logged.
  std::shared_ptr<const DataFlow> flow;
};

/// One warp's instruction.
struct WarpEvent {
  int warp = 0;
  Place place;
  int buffer = 0;  ///< -1 for a shuffle or a ballot.
  AccessKind kind = AccessKind::read;
  int width = 0;       ///< The bytes that each lane accesses.
  unsigned lanes = 0;  ///< A bit for each active lane.
  /// In bytes from the start of the (aligned) buffer, or of the block's shared memory. For a
  /// shuffle it is the source lane, and for a ballot it is the vote.
  std::array<std::int64_t, warp_size> addresses{};

  bool is_active(int lane) const { return (lanes >> lane & 1U) != 0; }
};

/// A write and the reads that it depends on. Each number is an index into `Trace::accesses`.
struct Transfer {
  int write;
  bool copied;               ///< It stored what had been read, unchanged.
  bool added;                ///< It stored the sum of several sources.
  std::vector<int> sources;  ///< A very long list is cut short.
  /// For a write with no sources: the last few reads that chose its address or a branch to it.
  std::vector<int> deciders;
};

struct Trace {
  int stage = 0;
  bool whole = false;            ///< It holds every access of the launch.
  bool truncated = false;        ///< Some of the requested accesses did not fit.
  std::vector<Access> accesses;  ///< Sorted by block, then thread, then program order.
  /// One for each write, sorted by the number of barriers before it.
  std::vector<Transfer> transfers;
  std::shared_ptr<const DataFlow> flow;  ///< Never null.
};

inline CellId cell_of(const Access& access) { return {access.buffer, access.cell}; }

}  // namespace warpwalk
