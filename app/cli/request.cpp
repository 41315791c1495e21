// Checks the command line's words, and opens what they name.
#include "app/cli/request.hpp"

#include <fmt/core.h>

#include "app/state/step_name.hpp"
#include "gpu/runtime/error.hpp"

namespace warpwalk {
ChosenDevice choose_device(std::string_view name) {
  if (name == "cpu") return {open_cpu_device(), ""};
  try {
    return {open_cuda_device(), ""};
  } catch (const Unavailable& absence) {
    if (name == "cuda") throw;
    return {open_cpu_device(), absence.what()};
  }
}

Viewpoint viewpoint_of(const Options& options) {
  Viewpoint said = {{"lab", options.source.empty() ? all_labs().front().name : options.source}};
  for (const auto& [name, values] : options.directives) {
    for (const std::string& value : values) said.push_back({name, value});
  }
  if (options.step) said.push_back({"step", *options.step});
  return said;
}

void print_notes(const Outline& outline) {
  for (const std::string& note : outline.notes) fmt::print(stderr, "warpwalk: {}\n", note);
}

Errand::Errand(const Options& options)
    : spec(state_from(viewpoint_of(options)).spec),
      chosen(choose_device(options.device)),
      experiment(*chosen.device, progress, InputCache().recipe_for(spec, progress)),
      step(find_step(experiment.outline(), options.step.value_or("end"))) {
  print_notes(experiment.outline());
  if (options.via) experiment.timeline().seek(find_step(experiment.outline(), *options.via));
  experiment.timeline().seek(step);
}

}  // namespace warpwalk
