// Runs each stage twice: once to time it, and once to count its accesses.
#include "gpu/analysis/costs.hpp"

#include <algorithm>

namespace warpwalk {

void measure_costs(RunSource& source, int first, int last, Costs& costs) {
  costs.stages.resize(source.timeline().stages.size());
  for (int index = first; index < last; ++index) {
    if (costs.stages[index]) continue;
    source.progress().report("Measuring", 1.0 * (index - first) / (last - first));
    StageCost cost{source.time(index), {}};
    // A short launch may have been delayed if the GPU also draws the window.
    if (source.device().backend() == Backend::cuda && cost.seconds < 2e-3)
      cost.seconds = std::min(cost.seconds, source.time(index));
    const Stage& stage = source.timeline().stages[index];
    if (const auto seen = source.observe(index, {.count_accesses = true})) {
      cost.accesses = seen->accesses;
    } else if (stage.too_large_to_keep() && stage.is_instrumented()) {
      const Observation again =
          source.rerun(index, {.count_barriers = true, .count_accesses = true});
      cost.accesses = again.accesses;
      cost.unseen_barriers = static_cast<int>(again.barriers.size());
    } else if (!stage.does_work()) {
      cost = {0, 0};
    }
    costs.stages[index] = cost;
  }
}

}  // namespace warpwalk
