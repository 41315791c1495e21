// Checks the command line's words, and opens what they name.
#include "app/cli/headless_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/state/step_name.hpp"
#include "app/views/warp/moves.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

#include "app/io/files.hpp"
#include "app/sources/code/toolchain.hpp"

namespace warpwalk {

ChosenDevice choose_device(const Options& options) {
  const std::string& name = options.device;
  const auto compiler = options.directives.find("compiler");
  const bool uses_clang = compiler != options.directives.end() && !compiler->second.empty() &&
                          compiler->second.back() == "clang";
  if (name == "cpu" || (uses_clang && name != "cuda")) return {open_cpu_device(), ""};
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

std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t' && c != '\r'; }, '?');
  return text;
}

HeadlessRun::HeadlessRun(const Options& options)
    : state(state_from(view_arguments_of(options))),
      chosen(choose_device(options)),
      progress(false),
      analysis(start_run(state.spec, *chosen.device, progress)),
      step(find_step(analysis.run_info(), options.step.value_or("end"))),
      position(step) {
  progress.clear();
  print_notes(analysis.run_info());
  if (options.via) analysis.source().seek(find_step(analysis.run_info(), *options.via));
  if (!state.line_moves.empty()) {
    const ChosenLines at = chosen_lines();
    position.line = {at.lines->block, at.lines->warp, at.done.size()};
  }
  analysis.source().seek(position);
  progress.clear();
}

ChosenLines HeadlessRun::chosen_lines() {
  const RunInfo& run_info = analysis.run_info();
  const int thread = state.threads.thread.value_or(0);
  ChosenLines made{analysis.source().warp_lines(step, state.threads.block, thread / warp_size),
                   {},
                   thread % warp_size};
  if (made.lines == nullptr) {
    const std::vector<Stage>& stages = run_info.timeline->stages;
    const auto has_lines = [&](const Stage& stage) {
      return why_no_lines(run_info, stage.first_step).empty();
    };
    const auto other = std::ranges::find_if(stages, has_lines);
    throw BadInput(why_no_lines(run_info, step) +
                   (other == stages.end() ? ""
                                          : fmt::format(" The first step with lines is --step {}.",
                                                        other->first_step)));
  }
  if ((made.lines->present >> made.lane & 1U) == 0) {
    throw BadInput(fmt::format("The blocks of step {} have {}. Choose one of those.", step,
                               counted(run_info.timeline->stage_of(step).block.count(), "thread")));
  }
  made.done = made.lines->rows_of(step);
  if (!state.line_moves.empty())
    made.done.end = made.done.first +
                    find_line(run_info, *made.lines, step, state.line_moves.front().name.value);
  return made;
}

}  // namespace warpwalk
