// Finds bugs in a run from its accesses alone.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gpu/model/run_source.hpp"

namespace warpwalk {

/// The first of all the occurrences of one kind that share a buffer, and a step or their lines.
struct Hazard {
  BugKind kind;
  int step;
  /// A race has two, with a write first. A divergent barrier has two arrivals, and the second has
  /// no line if that thread never came. A bad launch has none.
  std::vector<Access> accesses;
  std::int64_t count = 1;
};

/// It goes a launch at a time, so work that is cancelled is taken up where it stopped.
class Checker {
 public:
  /// A launch whose log would be longer than this is left unchecked.
  static constexpr unsigned most_entries = 1U << 23;

  explicit Checker(RunSource& source);

  /// In the order of their steps.
  const std::vector<Hazard>& hazards();
  /// The kernels that were too large, or that work on raw pointers.
  int unchecked_launches() const { return unchecked_; }

 private:
  std::optional<std::vector<Access>> whole_log(int stage);
  void apply(const Change& change);

  RunSource& source_;
  int stages_done_ = 0;
  int unchecked_ = 0;
  std::vector<std::vector<bool>> written_;  ///< For each cell of each global buffer.
  std::vector<Hazard> hazards_;
};

}  // namespace warpwalk
