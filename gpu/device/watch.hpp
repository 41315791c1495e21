// Data that the host shares with a running kernel: where to stop, what to log, and the log.
#pragma once

#include <cstdint>

#include "gpu/base/host_device.hpp"
#include "gpu/base/place.hpp"

namespace warpwalk {

/// New storage is filled with this byte, and a cell that has only this byte is shown as not yet
/// written. It never occurs in UTF-8, and makes an unlikely int or float.
constexpr unsigned char unwritten_byte = 0xFE;

/// A hash of a file's name and its folder's name; the rest of the path differs between builds. A
/// kernel identifies a file by this, because it cannot pass strings to the host.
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
  update,  ///< The store of a `+=`. Its load is logged as a separate `read`.
  atomic_add,
  atomic_or,
  atomic_min,
  atomic_max,
  atomic_other,  ///< And, xor, increment or decrement.
  atomic_exchange,
  shuffle,  ///< `cell` is the lane that the value came from.
  vote,     ///< A ballot; `cell` is 1 if this lane voted yes.
  fence,
  barrier,    ///< This and `warp_sync` are logged only on request.
  warp_sync,  ///< `cell` is the mask of lanes.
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
  std::uint16_t warp_syncs;
  std::uint16_t offset;  ///< In bytes, from the start of the cell.
  std::uint16_t width;   ///< In bytes. It may cover part of the cell, or several cells.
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
  bool synchronizes() const { return kind >= AccessKind::barrier; }
  bool crosses_lanes() const { return kind == AccessKind::shuffle || kind == AccessKind::vote; }
};

/// A half-open range of grid-wide thread indices, or of `cell_key`s.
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

/// Later barriers of a launch are not separate steps. They are part of its last step.
constexpr int max_barriers = 4096;

/// Stored in device memory during a supervised launch. The kernel gets its address.
struct Watch {
  struct SharedArray {
    int offset;
    int bytes;
    unsigned char* saved;  ///< Space for every block's copy, one after another.
  };

  int stop;  ///< Every block saves its shared memory and exits at this barrier; 0 for none.
  int shared_count;
  const SharedArray* shared;

  KeySet threads;  ///< All accesses by these threads are logged.
  KeySet cells;    ///< All accesses to these cells are logged.
  Access* log;
  unsigned capacity;
  bool writes_only;  ///< Reads of `cells` are not logged.
  bool count_only;   ///< Accesses are counted, and nothing is logged.
  bool log_syncs;

  Place* barrier_places;  ///< Null unless the barriers are being counted.

  // Written by the kernel.
  int barriers;
  unsigned long long entries;
};

/// The counters of one supervised thread.
struct ThreadState {
  std::uint16_t barriers;
  std::uint16_t warp_syncs;
  unsigned followed : 1;
  unsigned accesses : 31;
};

}  // namespace warpwalk
