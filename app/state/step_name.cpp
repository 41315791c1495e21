// Looks steps up by their phases.
#include "app/state/step_name.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/io/files.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

const Phase* phase_called(const RunInfo& run_info, std::string_view title) {
  const auto found = std::ranges::find(run_info.phases, lower_case(title),
                                       [](const Phase& phase) { return lower_case(phase.title); });
  return found == run_info.phases.end() ? nullptr : &*found;
}

}  // namespace

int find_step(const RunInfo& run_info, std::string_view name) {
  if (name == "end") return run_info.steps();
  if (const std::optional<int> step = parse_index(name)) {
    if (*step <= run_info.steps()) return *step;
    throw BadInput(fmt::format("There is no step {}. This run has the steps 0 to {}.", *step,
                               run_info.steps()));
  }
  const std::size_t mark = name.find('#');
  const Phase* phase = phase_called(run_info, trim(name.substr(0, mark)));
  if (phase == nullptr) {
    std::vector<std::string> names = {"a whole number from 0", "end"};
    for (const Phase& known : run_info.phases) {
      if (names.size() < 12) names.push_back("'" + known.title + "'");
    }
    throw BadInput(fmt::format("There is no step '{}'. A step is {}.", name, listed(names, "or")));
  }
  if (mark == std::string_view::npos) return phase->last;
  const std::optional<int> nth = parse_index(name.substr(mark + 1));
  const int count = phase->last - phase->first + 1;
  if (!nth || *nth > count)
    throw BadInput(fmt::format("There is no step '{}': {} has {}.", name, phase->title,
                               counted(count, "step")));
  return phase->first - 1 + *nth;
}

std::string name_step(const RunInfo& run_info, int step) {
  if (step > 0 && step == run_info.steps()) return "end";
  for (const Phase& phase : run_info.phases) {
    if (step < phase.first || step > phase.last || phase_called(run_info, phase.title) != &phase)
      continue;
    return step == phase.last ? phase.title
                              : fmt::format("{} #{}", phase.title, step - phase.first + 1);
  }
  return std::to_string(step);
}

}  // namespace warpwalk
