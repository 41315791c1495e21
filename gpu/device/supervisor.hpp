// Data that the host shares with a supervised kernel: where to stop, what to note, and the notes.
#pragma once

#include <cstdint>

#include "gpu/device/launch.hpp"

namespace warpwalk {

/// It is in the device's memory, and its address is the first argument of a kernel's entry point.
struct Supervisor {
  struct SharedArray {
    int offset;
    int bytes;
    unsigned char* saved;  ///< Space for every block's copy, one after another.
  };

  /// What an atomic addition, an atomic exchange or a volatile load returned.
  struct Result {
    std::int64_t thread;  ///< Grid-wide.
    std::uint64_t bits;
  };

  int stop;  ///< Every block saves its shared memory and exits at this barrier; 0 for none.
  int shared_count;
  const SharedArray* shared;
  bool fills_shared;
  unsigned char fill;

  // Each pointer is null unless that is asked for.
  Place* barrier_places;
  KeySet cells;
  unsigned* touching;  ///< A bit for each block, which is set if it uses one of `cells`.
  Result* results;     ///< In the order of time. Only a GPU logs them.
  unsigned result_capacity;
  bool counts_accesses;

  // Written by the kernel.
  bool has_strayed;  ///< An index was out of bounds. Only a GPU says so.
  int barriers;
  unsigned result_count;  ///< It exceeds the capacity if some were lost.
  unsigned long long accesses;
};

}  // namespace warpwalk
