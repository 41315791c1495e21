// Adds up the costs of the stages.
#include "gpu/model/costs.hpp"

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

}  // namespace warpwalk
