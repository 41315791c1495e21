// What the threads of a launch did: the request to a source (`Probe`), and the types of the answer.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "gpu/device/memory.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

struct DataFlow;

enum class AccessKind : std::uint8_t {
  read,
  write,
  atomic_add,
  atomic_or,
  atomic_min,
  atomic_max,
  atomic_other,  ///< And, xor, increment or decrement.
  atomic_exchange,
  shuffle,  ///< `cell` is the lane that the value came from.
  vote,     ///< A ballot; `cell` is 1 if this lane voted yes.
  fence,
};

constexpr bool is_atomic(AccessKind kind) {
  return kind >= AccessKind::atomic_add && kind <= AccessKind::atomic_exchange;
}

/// One lane's part of an instruction. A thread's entries are in program order.
struct Access {
  /// The value read or written, or an atomic's operand. A wider element is truncated.
  alignas(8) unsigned char value[24];
  unsigned block;
  int cell;  ///< In shared memory: block × the array's length + the index.
  Place place;
  std::int16_t buffer;  ///< -1 if it does not access memory.
  std::uint16_t thread;
  std::uint16_t barriers;  ///< The number of barriers that the thread has passed.
  std::uint16_t offset;    ///< In bytes, from the start of the cell.
  std::uint16_t width;     ///< In bytes. It may cover part of the cell, or several cells.
  AccessKind kind;
  bool outside;  ///< Out of bounds: a read returned zero, and a write was dropped.
  bool fresh;    ///< A volatile read (`__ldcv`), meant to see other threads' concurrent writes.

  bool operator==(const Access&) const = default;
  bool touches_cell() const { return buffer >= 0 && !outside; }
  bool reads() const { return kind == AccessKind::read && !outside; }
  bool writes() const { return kind != AccessKind::read && touches_cell(); }
  /// Whether it combines its operand with the cell's value, instead of replacing the value.
  bool accumulates() const { return is_atomic(kind) && kind != AccessKind::atomic_exchange; }
  /// Whether it is an atomic min or max, of which only one determines the cell's final value.
  bool competes() const { return kind == AccessKind::atomic_min || kind == AccessKind::atomic_max; }
  bool crosses_lanes() const { return kind == AccessKind::shuffle || kind == AccessKind::vote; }
};

/// What to record during one execution of a kernel. The default records nothing, at full speed.
struct Probe {
  /// How far to look for the accesses to `cells`, for a source that need not run every block.
  enum class Search : std::uint8_t {
    whole,          ///< In every block.
    until_written,  ///< Until a write to each cell is found.
    nearby,         ///< In the blocks where they are likely, for a short time.
  };

  bool count_barriers = false;
  bool count_accesses = false;
  std::vector<KeyRange> threads;  ///< `threads` and `cells` must be sorted and disjoint.
  std::vector<KeyRange> cells;
  bool writes_only = false;
  bool fills_only = false;  ///< Of the writes, only those that leave the bytes of the fill.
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
