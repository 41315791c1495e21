// Checks the command line's words, and opens what they name.
#include "app/cli/request.hpp"

#include <fmt/core.h>

#include <charconv>

#include "gpu/runtime/error.hpp"
#include "gpu/runtime/format.hpp"

namespace warpwalk {
namespace {

std::optional<int> parse_index(std::string_view text) {
  int index = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), index);
  return error == std::errc() && end == text.end() && index >= 0 ? std::optional(index)
                                                                 : std::nullopt;
}

}  // namespace

ChosenDevice choose_device(std::string_view name) {
  if (name == "cpu") return {open_cpu_device(), ""};
  try {
    return {open_cuda_device(), ""};
  } catch (const Unavailable& absence) {
    if (name == "cuda") throw;
    return {open_cpu_device(), absence.what()};
  }
}

Spec spec_of(const Options& options) {
  Spec spec{
      options.source.empty() ? &all_labs().front() : &find_lab(options.source), {}, options.input};
  for (const std::string& setting : options.settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos)
      throw BadInput(fmt::format("--set takes NAME=VALUE, and got '{}'.", setting));
    spec.given.set(setting.substr(0, equals), setting.substr(equals + 1));
  }
  if (!options.fault.empty()) {
    spec.fault = &find_fault(*spec.lab, options.fault);
    spec.given = spec.fault->overlaid(spec.given);
  }
  spec.lab->resolve(spec.given);
  if (!spec.source.columns.empty() && spec.source.path.empty()) {
    throw BadInput("--columns picks from a file, so it needs --input.");
  }
  return spec;
}

State state_of(const Options& options) {
  State state{.spec = spec_of(options)};
  if (state.spec.fault != nullptr) state.tab = InspectorTab::findings;
  if (options.step) state.playback.go_to(parse_step(*options.step));
  if (!options.cell.empty()) state.selection = parse_cell(options.cell);
  for (const std::string& name : options.views) {
    state.views = state.views.value_or(ViewSet()).with(view_named(name), true);
  }
  return state;
}

int parse_step(std::string_view text) {
  if (text == "end") return Playback::end;
  if (const std::optional<int> step = parse_index(text)) return *step;
  throw BadInput(
      fmt::format("There is no step '{}'. A step is a whole number from 0, or end.", text));
}

int step_within(std::string_view text, int steps) {
  if (text == "end") return steps;
  const int step = parse_step(text);
  if (step > steps)
    throw BadInput(
        fmt::format("There is no step {}. This run has the steps 0 to {}.", step, steps));
  return step;
}

NamedCell parse_cell(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const auto index =
      colon == std::string_view::npos ? std::nullopt : parse_index(text.substr(colon + 1));
  if (!index)
    throw BadInput(fmt::format("--cell takes BUFFER:INDEX, such as keys:0, and got '{}'.", text));
  return {std::string(text.substr(0, colon)), *index};
}

CellId require_cell(const Script& script, int step, const NamedCell& cell) {
  const int buffer = script.require(cell.buffer, step);
  const int length = script.length(step, buffer);
  if (cell.index >= length) {
    throw BadInput(fmt::format("There is no {}[{}]: at step {}, {} has {}.", cell.buffer,
                               cell.index, step, cell.buffer, counted(length, "cell")));
  }
  return {buffer, cell.index};
}

void print_notes(const Outline& outline) {
  for (const std::string& note : outline.notes) fmt::print(stderr, "warpwalk: {}\n", note);
}

Errand::Errand(const Options& options)
    : spec(spec_of(options)),
      chosen(choose_device(options.device)),
      experiment(*chosen.device, progress, InputCache().recipe_for(spec, progress)),
      step(step_within(options.step.value_or("end"), experiment.script().steps())) {
  print_notes(experiment.outline());
  if (options.via)
    experiment.timeline().seek(step_within(*options.via, experiment.script().steps()));
  experiment.timeline().seek(step);
}

}  // namespace warpwalk
