// Times a stage by one execution, and counts its accesses by another.
#include "gpu/analysis/costs.hpp"

#include <algorithm>

namespace warpwalk {

bool Costs::complete() const {
  return std::ranges::all_of(stages, [](const auto& cost) { return cost.has_value(); });
}

double Costs::seconds() const {
  double total = 0;
  for (const auto& cost : stages) total += cost ? cost->seconds : 0;
  return total;
}

std::uint64_t Costs::work() const {
  std::uint64_t total = 0;
  for (const auto& cost : stages) total += cost ? cost->accesses.value_or(0) : 0;
  return total;
}

int Costs::depth(const Timeline& timeline) const {
  int total = timeline.steps();
  for (const auto& cost : stages) total += cost ? cost->unseen_barriers : 0;
  return total;
}

int Costs::untraced_stages() const {
  return static_cast<int>(
      std::ranges::count_if(stages, [](const auto& cost) { return cost && !cost->accesses; }));
}

void measure_costs(RunSource& source, int first, int last, Costs& costs) {
  costs.stages.resize(source.timeline().stages.size());
  for (int index = first; index < last; ++index) {
    if (costs.stages[index]) continue;
    source.progress().report("Measuring", 1.0 * (index - first) / (last - first));
    StageCost cost{source.time(index), {}};
    // A GPU that is also drawing the window may have kept a short launch waiting.
    if (source.device().backend() == Backend::cuda && cost.seconds < 2e-3)
      cost.seconds = std::min(cost.seconds, source.time(index));
    const Stage& stage = source.timeline().stages[index];
    if (const auto seen = source.observe(index, {.count_accesses = true})) {
      cost.accesses = stage.unordered ? std::ranges::count_if(seen->log, &Access::touches_cell)
                                      : seen->accesses;
    } else if (stage.too_large_to_keep() && !stage.is_raw()) {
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
