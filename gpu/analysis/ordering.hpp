// The happens-before order of the accesses in one launch.
#pragma once

#include <map>
#include <vector>

#include "gpu/device/watch.hpp"

namespace warpwalk {

/// Access A happens before access B in any of these cases:
/// - one thread makes both;
/// - a barrier of their block is between them;
/// - a `__syncwarp` that includes both lanes is between them;
/// - A is followed by a fence and an atomic, and B's thread has read that atomic's result and then
///   run a fence of its own.
/// A shuffle does not order memory accesses, and neither does being in the same warp.
class Ordering {
 public:
  /// `log` must be complete, include the syncs, and be sorted by block and thread. It must outlive
  /// this object.
  explicit Ordering(const std::vector<Access>& log);

  /// Both arguments are indices into the log.
  bool precedes(int first, int second) const;
  bool orders(int a, int b) const { return precedes(a, b) || precedes(b, a); }

 private:
  /// An atomic or a `fresh` read, with the fence that makes it a release or an acquire.
  struct Signal {
    int access;
    int fence;
  };

  /// How many `__syncwarp`s a thread has passed since its last barrier, and the mask of the next.
  struct WarpEpoch {
    int passed = 0;
    unsigned next_lanes = 0;
  };

  void read_thread(int begin, int end);
  bool precedes_in_block(int first, int second) const;
  bool observes(const Access& acquire, const Access& release) const;

  const std::vector<Access>& log_;
  std::vector<WarpEpoch> epochs_;
  std::map<unsigned, std::vector<Signal>> releases_;  ///< Both maps are indexed by block.
  std::map<unsigned, std::vector<Signal>> acquires_;
};

inline bool same_thread(const Access& a, const Access& b) {
  return a.block == b.block && a.thread == b.thread;
}

}  // namespace warpwalk
