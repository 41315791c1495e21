// Finds bugs in a run, using only its memory accesses.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gpu/model/run_source.hpp"

namespace warpwalk {

/// The first of a group of bugs that have the same kind and buffer, and the same step or lines.
struct Hazard {
  BugKind kind;
  int step;
  /// A race has two accesses, the write first. A divergent barrier has two arrivals; the second has
  /// no line if that thread never arrived. A bad launch has none.
  std::vector<Access> accesses;
  std::int64_t count = 1;
};

/// Checks one launch at a time, so cancelled work resumes where it stopped.
class Checker {
 public:
  /// A launch is not checked if its log would have more entries than this.
  static constexpr unsigned most_entries = 1U << 23;

  explicit Checker(RunSource& source);

  /// Sorted by step.
  const std::vector<Hazard>& hazards();
  /// The number of launches that were too large, or that use raw pointers.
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
