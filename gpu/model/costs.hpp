// What each stage of a run costs.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gpu/model/timeline.hpp"

namespace warpwalk {

struct StageCost {
  double seconds = 0;  ///< Measured without tracing.
  /// The reads and writes of all its threads. `nullopt` for a stage that has no trace.
  std::optional<std::uint64_t> accesses;
  int unseen_barriers = 0;  ///< The barriers of a launch that is shown as a single step.
};

struct Costs {
  std::vector<std::optional<StageCost>> stages;

  bool complete() const;
  double seconds() const;
  /// The reads and writes of the whole run, except for stages with no trace.
  std::uint64_t work() const;
  /// The number of launches and barriers that must run one after another.
  int depth(const Timeline& timeline) const;
  int untraced_stages() const;
};

}  // namespace warpwalk
