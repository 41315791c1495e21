// Checks the command line's words, and opens what they name.
#include "app/cli/headless_run.hpp"

#include <fmt/core.h>

#include "app/state/step_name.hpp"
#include "gpu/base/error.hpp"

#include "app/io/files.hpp"
#include "app/sources/own/compiler.hpp"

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

ViewArguments view_arguments_of(const Options& options) {
  ViewArguments arguments = {
      {"lab", options.source.empty() ? built_in_sources().front()->name : options.source}};
  for (const auto& [name, values] : options.directives) {
    for (const std::string& value : values) arguments.push_back({name, value});
  }
  if (!options.second_source.empty()) arguments.push_back({"against", options.second_source});
  if (options.device == "cuda") arguments.push_back({"device", "cuda"});
  for (const std::string& word : options.arguments) arguments.push_back({"argument", word});
  if (options.step) arguments.push_back({"step", *options.step});
  return arguments;
}

void print_notes(const RunInfo& run_info) {
  for (const std::string& note : run_info.notes) fmt::print(stderr, "warpwalk: {}\n", note);
  fmt::print(stderr, "{}", run_info.printed);
}

HeadlessRun::HeadlessRun(const Options& options)
    : state(state_from(view_arguments_of(options))),
      chosen(choose_device(options)),
      progress(false),
      analysis(start_run(state.spec, *chosen.device, progress)),
      step(find_step(analysis.run_info(), options.step.value_or("end"))) {
  progress.clear();
  print_notes(analysis.run_info());
  if (options.via) analysis.source().seek(find_step(analysis.run_info(), *options.via));
  analysis.source().seek(step);
  progress.clear();
}

}  // namespace warpwalk
