// What is wrong with a run, in sentences that a student can follow.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/analysis/checker.hpp"

namespace warpwalk {

class RunAnalysis;

struct Finding {
  BugKind kind;
  int step;
  std::string message;
  /// Out of bounds, the index is the one that was asked for.
  std::optional<CellId> cell;
  std::vector<std::int64_t> threads;  ///< Numbered across the grid.
  std::vector<Place> places;
  std::int64_t count = 1;  ///< With its repeats.
};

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
