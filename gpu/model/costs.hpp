// What each stage of a run costs.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gpu/model/timeline.hpp"

namespace warpwalk {

struct StageCost {
  double seconds = 0;  ///< Of an execution with nothing watching it.
  /// The reads and writes of all its threads; nothing for a stage that has no trace.
  std::optional<std::uint64_t> accesses;
  int unseen_barriers = 0;  ///< Those of a launch that is shown as a single step.
};

struct Costs {
  std::vector<std::optional<StageCost>> stages;

  bool complete() const;
  double seconds() const;
  /// The reads and writes of the whole run, but for its stages with no trace.
  std::uint64_t work() const;
  /// The launches and barriers that must follow one another.
  int depth(const Timeline& timeline) const;
  int untraced_stages() const;
};

}  // namespace warpwalk
