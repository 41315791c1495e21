// What is wrong with a run, in sentences that a student can follow.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/analysis/run_analysis.hpp"

namespace warpwalk {

struct Findings {
  std::vector<Finding> all;  ///< Sorted by step, with a wrong result last.
  int unchecked_launches = 0;

  bool has(BugKind kind) const;
  /// A sentence about the launches that were not checked.
  std::string caveat() const;
};

/// Runs the checker and the reference. If a fault makes the result wrong, the run is also compared
/// with the correct run.
Findings examine(RunAnalysis& analysis);

}  // namespace warpwalk
