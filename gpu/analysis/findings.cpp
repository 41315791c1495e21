// Adds the result of the reference check to what the source's checker finds.
#include "gpu/analysis/findings.hpp"

#include <fmt/core.h>

#include "gpu/analysis/difference.hpp"

namespace warpwalk {

Findings examine(RunAnalysis& analysis) {
  Findings found = analysis.source().check().value_or(Findings{analysis.run_info().errors});
  if (!analysis.check_result()) return found;
  Finding wrong{BugKind::wrong_result, analysis.timeline().steps(), *analysis.check_result()};
  if (const std::optional<FirstDifference> difference =
          find_difference_from_correct(analysis.source())) {
    wrong.step = difference->step;
    wrong.cell = difference->cell;
    wrong.message +=
        fmt::format(" The run first differs from the correct one at step {}, where {}.",
                    difference->step, difference->how);
  }
  found.all.push_back(std::move(wrong));
  return found;
}

}  // namespace warpwalk
