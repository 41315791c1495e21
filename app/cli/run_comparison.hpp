// What --expect and --against add to `warpwalk run`.
#pragma once

#include <optional>
#include <vector>

#include "app/cli/headless_run.hpp"
#include "app/cli/json.hpp"
#include "gpu/analysis/comparison.hpp"

namespace warpwalk {

class RunComparisons {
 public:
  /// Makes the comparisons, and prints any notes on the expected files to standard error.
  explicit RunComparisons(HeadlessRun& run);

  /// A wrong result for each buffer that differs from its file.
  std::vector<Finding> findings() const;
  /// Whether a buffer differs from its file or from the second run.
  bool differ() const;
  /// Adds to the report of the run, and updates its `correct`.
  void add_to(Json& report) const;
  /// All but the findings.
  void print() const;

 private:
  std::vector<BufferComparison> expected_;
  std::optional<RunComparison> against_;
};

}  // namespace warpwalk
