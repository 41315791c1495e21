// What is wrong with a run, in sentences that a student can follow.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/analysis/run_analysis.hpp"

namespace warpwalk {

struct Findings {
  std::vector<Finding> all;  ///< In the order of their steps, and a wrong result last.
  int unchecked_launches = 0;

  bool has(BugKind kind) const;
  /// A sentence on the launches that were not checked.
  std::string caveat() const;
};

/// Runs the checker and the judge. A broken run that is wrong is compared with the correct one.
Findings examine(RunAnalysis& analysis);

}  // namespace warpwalk
