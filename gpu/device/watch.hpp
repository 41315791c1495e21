// What the host and a running kernel tell each other: where to stop, what to log, and the log.
#pragma once

#include <cstdint>

#include "gpu/base/host_device.hpp"
#include "gpu/base/place.hpp"

namespace warpwalk {

/// Every byte of new storage. A cell that still holds it throughout is shown as not yet written.
/// No UTF-8 text holds this byte, and as an int or a float it is far from any likely value.
constexpr unsigned char unwritten_byte = 0xFE;

/// How a compiled kernel names a file, since it cannot pass strings to the host: a hash of the
/// file's name and its folder's. The rest of the path differs between builds.
WARPWALK_BOTH constexpr unsigned file_id(const char* path) {
  constexpr unsigned multiplier = 16777619;
  unsigned name = 0;
  unsigned folder_and_name = 0;
  for (; *path != '\0'; ++path) {
    const unsigned letter = static_cast<unsigned char>(*path);
    folder_and_name = (letter == '/' ? name : folder_and_name) * multiplier + letter;
    name = letter == '/' ? 0 : name * multiplier + letter;
  }
  return folder_and_name;
}

WARPWALK_BOTH constexpr Place place_at(int line, const char* file) { return {file_id(file), line}; }

enum class AccessKind : std::uint8_t {
  read,
  write,
  update,  ///< The store of a `+=`; its load is a `read` of its own.
  atomic_add,
  atomic_or,
  atomic_min,
  atomic_max,
  atomic_exchange,
  shuffle,  ///< `cell` is the lane that the value came from.
  vote,     ///< A ballot; `cell` is 1 if this lane voted yes.
  fence,
  barrier,    ///< Logged only on request, as the next is.
  warp_sync,  ///< `cell` is the mask of lanes.
};

constexpr bool is_atomic(AccessKind kind) {
  return kind >= AccessKind::atomic_add && kind <= AccessKind::atomic_exchange;
}

/// One lane's part of an instruction. A thread's entries are in the order in which it made them.
struct Access {
  /// What was read or written, or an atomic's operand; a wider element is cut short.
  alignas(8) unsigned char value[24];
  unsigned block;
  int cell;  ///< In shared memory: block × the array's length + the index.
  Place place;
  std::int16_t buffer;  ///< -1 for what touches no memory.
  std::uint16_t thread;
  std::uint16_t barriers;  ///< Passed so far by the thread.
  std::uint16_t warp_syncs;
  std::uint16_t offset;  ///< Of its first byte, within the cell.
  std::uint16_t width;   ///< In bytes. It may be a part of the cell, or reach into the next ones.
  AccessKind kind;
  bool outside;  ///< Out of bounds: a read gave zero, and a write was dropped.
  bool fresh;    ///< A read that is meant to see what other threads write meanwhile.

  bool operator==(const Access&) const = default;
  bool touches_cell() const { return buffer >= 0 && !outside; }
  bool reads() const { return kind == AccessKind::read && !outside; }
  bool writes() const { return kind != AccessKind::read && touches_cell(); }
  /// It combines its operand with what the cell holds, instead of replacing that.
  bool accumulates() const { return is_atomic(kind) && kind != AccessKind::atomic_exchange; }
  /// Of all such accesses to a cell, only one decides what it holds.
  bool competes() const { return kind == AccessKind::atomic_min || kind == AccessKind::atomic_max; }
  bool synchronizes() const { return kind >= AccessKind::barrier; }
  bool crosses_lanes() const { return kind == AccessKind::shuffle || kind == AccessKind::vote; }
};

/// A half-open range of grid-wide thread numbers, or of `cell_key`s.
struct KeyRange {
  std::int64_t begin;
  std::int64_t end;

  bool operator==(const KeyRange&) const = default;
};

WARPWALK_BOTH constexpr std::int64_t cell_key(int buffer, int cell) {
  return (std::int64_t{buffer} << 32) + cell;
}

/// Sorted, disjoint ranges in the device's memory.
struct KeySet {
  const KeyRange* ranges;
  int count;

  WARPWALK_BOTH bool contains(std::int64_t key) const {
    int low = 0;
    for (int high = count; low < high;) {
      const int middle = (low + high) / 2;
      if (ranges[middle].end <= key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < count && ranges[low].begin <= key;
  }
};

/// Barriers past this many in one launch are not steps: they fall into its last step.
constexpr int max_barriers = 4096;

/// Lives in the device's memory during a supervised launch; the kernel gets its address.
struct Watch {
  struct SharedArray {
    int offset;
    int bytes;
    unsigned char* saved;  ///< Room for every block's copy, one after another.
  };

  int stop;  ///< Every block saves its shared memory and exits at this barrier; 0 for none.
  int shared_count;
  const SharedArray* shared;

  KeySet threads;  ///< All that these threads do is logged,
  KeySet cells;    ///< and so is all that is done to these cells.
  Access* log;
  unsigned capacity;
  bool writes_only;  ///< Reads of `cells` are of no interest.
  bool count_only;   ///< Accesses are counted, and nothing is logged.
  bool log_syncs;

  Place* barrier_places;  ///< Null unless the barriers are being counted.

  // Written by the kernel.
  int barriers;
  unsigned long long entries;
};

/// What a supervised thread knows of itself.
struct ThreadState {
  std::uint16_t barriers;
  std::uint16_t warp_syncs;
  unsigned followed : 1;
  unsigned accesses : 31;
};

}  // namespace warpwalk
