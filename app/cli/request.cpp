// Checks the command line's words, and opens what they name.
#include "app/cli/request.hpp"

#include <fmt/core.h>

#include "app/state/step_name.hpp"
#include "gpu/runtime/error.hpp"

#include "app/io/files.hpp"
#include "app/own/compiler.hpp"

namespace warpwalk {
ChosenDevice choose_device(const Options& options) {
  const std::string& name = options.device;
  if (name == "cpu") return {open_cpu_device(), ""};
  try {
    std::unique_ptr<Device> gpu = open_cuda_device();
    if (extension_of(options.source) == ".cu" && !find_nvcc()) throw Unavailable(no_nvcc);
    return {std::move(gpu), ""};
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
  if (!options.second_source.empty()) said.push_back({"against", options.second_source});
  if (options.step) said.push_back({"step", *options.step});
  return said;
}

void print_notes(const Outline& outline) {
  for (const std::string& note : outline.notes) fmt::print(stderr, "warpwalk: {}\n", note);
  fmt::print(stderr, "{}", outline.printed);
}

Errand::Errand(const Options& options)
    : state(state_from(viewpoint_of(options))),
      chosen(choose_device(options)),
      progress(false),
      experiment(*chosen.device, progress, InputCache().recipe_for(state.spec, progress)),
      step(find_step(experiment.outline(), options.step.value_or("end"))) {
  progress.clear();
  print_notes(experiment.outline());
  if (options.via) experiment.timeline().seek(find_step(experiment.outline(), *options.via));
  experiment.timeline().seek(step);
  progress.clear();
}

}  // namespace warpwalk
