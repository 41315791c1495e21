// Which accesses of one launch are sure to come before which, whatever the timing.
#pragma once

#include <map>
#include <vector>

#include "gpu/device/watch.hpp"

namespace warpwalk {

/// One access comes before another if one thread makes both; if a barrier of their block lies
/// between them; if a `__syncwarp` of both their lanes does; or if the first is followed by a fence
/// and an atomic, whose news the second one's thread has read before a fence of its own.
/// A shuffle orders no memory, and nor does being in one warp.
class Ordering {
 public:
  /// The log is whole, with its syncs, and sorted by block and thread. It must outlive this.
  explicit Ordering(const std::vector<Access>& log);

  /// Each is a position in the log.
  bool precedes(int first, int second) const;
  bool orders(int a, int b) const { return precedes(a, b) || precedes(b, a); }

 private:
  /// An atomic or a fresh read, and the fence that gives it its force.
  struct Signal {
    int access;
    int fence;
  };

  /// The `__syncwarp`s that a thread has passed since its last barrier, and the next one's lanes.
  struct WarpEpoch {
    int passed = 0;
    unsigned next_lanes = 0;
  };

  void read_thread(int begin, int end);
  bool precedes_in_block(int first, int second) const;
  bool hears(const Access& acquire, const Access& release) const;

  const std::vector<Access>& log_;
  std::vector<WarpEpoch> epochs_;
  std::map<unsigned, std::vector<Signal>> releases_;  ///< By block, as `acquires_` is.
  std::map<unsigned, std::vector<Signal>> acquires_;
};

inline bool same_thread(const Access& a, const Access& b) {
  return a.block == b.block && a.thread == b.thread;
}

}  // namespace warpwalk
