// Writes a state out as directives, and those as a command.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "app/io/shell_words.hpp"
#include "app/sources/programs/examples.hpp"
#include "app/state/comparison.hpp"
#include "app/state/step_name.hpp"
#include "app/views/program_arguments.hpp"
#include "app/views/registry.hpp"
#include "app/views/view_arguments.hpp"

namespace warpwalk {
namespace {

void write_run(ViewArguments& words, const Spec& spec) {
  const Example* example = example_in(spec.source->path);
  words.push_back({"lab", example != nullptr ? example->name : spec.source->argument()});
  if (spec.on_cpu) words.push_back({"device", "cpu"});
  if (spec.fault != nullptr) words.push_back({"break", spec.fault->name});
  for (const auto& [setting, text] : spec.given.all())
    words.push_back({"set", fmt::format("{}={}", setting, text)});
  if (!spec.input.path.empty())
    words.push_back({"input", std::filesystem::absolute(spec.input.path).lexically_normal()});
  for (const auto& [buffer, path] : spec.other_inputs)
    words.push_back(
        {"input", buffer + "=" + std::filesystem::absolute(path).lexically_normal().string()});
  if (!spec.input.columns.empty()) words.push_back({"columns", spec.input.columns});
  for (const auto& [flag, value] : spec.input.flags.given) words.push_back({flag, value});
  if (spec.input.values) words.push_back({"values", *spec.input.values});
  for (const auto& [buffer, form] : spec.shown_as)
    words.push_back({"as", fmt::format("{}={}", buffer, form)});
  for (const Edit& edit : spec.edits)
    words.push_back({"edit", fmt::format("{}:{}={}", edit.cell.index, edit.field, edit.number)});
  if (spec.source->can.edit_code)
    std::ranges::copy(program_directives(spec.program), std::back_inserter(words));
}

void write_comparison(ViewArguments& words, const State& state) {
  const SecondRun against = state.against.value_or(SecondRun());
  if (against.without_fault) words.push_back({"against", "correct"});
  if (against.other != nullptr) words.push_back({"against", against.other->argument()});
  for (const auto& [setting, text] : against.changes.all())
    words.push_back({"against", fmt::format("{}={}", setting, text)});
  for (const auto& [buffer, path, step] : state.expected) {
    words.push_back(
        {"expect", buffer + "=" + std::filesystem::absolute(path).lexically_normal().string()});
  }
  if (!state.expected.empty()) {
    const int step = state.expected.front().step.value_or(Playback::end);
    words.push_back({"expect-step", step == Playback::end ? "end" : std::to_string(step)});
  }
  if (state.tolerance) words.push_back({"tolerance", fmt::format("{}", *state.tolerance)});
}

}  // namespace

ViewArguments view_arguments_of(const State& state, const RunInfo& run_info, int step) {
  ViewArguments words;
  // A command has the lab's own defaults, so those that have followed the size are written out.
  Spec spec = state.spec;
  for (const Setting& setting : spec.source->settings()) {
    if (setting.suited && run_info.name == spec.source->name && !spec.given.has(setting.name) &&
        run_info.settings.text(setting.name) != spec.settings().text(setting.name))
      spec.given.set(setting.name, run_info.settings.text(setting.name));
  }
  write_run(words, spec);
  const auto add = [&](bool wanted, const char* name, std::string value) {
    if (wanted) words.push_back({name, std::move(value)});
  };
  write_comparison(words, state);
  add(true, "step", name_step(run_info, step));
  for (const ViewType& view : view_types())
    add(state.views && shown_views(state, run_info).contains(view.name), "view", view.name);
  add(run_info.timeline->find(state.buffer) >= 0, "buffer", state.buffer);
  add(state.field > 0, "field", std::to_string(state.field));
  const NamedCell cell = state.selection.value_or(NamedCell());
  const int selected = run_info.timeline->find(cell.buffer);
  add(selected >= 0 && cell.index < run_info.timeline->length(step, selected), "cell",
      fmt::format("{}:{}", cell.buffer, cell.index));
  add(state.follow_forwards, "follow", "forwards");
  const Position at = state.playback.wanted_position();
  const bool names_line = at.line && at.step == step;
  ThreadChoice threads = state.threads;
  if (names_line) {
    // The choice may be of an earlier, larger launch.
    const auto last = static_cast<int>(run_info.timeline->stage_of(step).block.count() - 1);
    threads.block = at.line->block;
    threads.warp = at.line->warp;
    if (threads.thread)
      threads.thread = std::min(threads.warp * warp_size + *threads.thread % warp_size, last);
  }
  const int thread = threads.warp * warp_size + threads.thread.value_or(0) % warp_size;
  const bool names_thread = threads.thread || threads.warp > 0;
  add(names_thread || threads.block > 0, "thread",
      names_thread ? fmt::format("{}:{}", threads.block, thread) : std::to_string(threads.block));
  if (names_line) add(true, "line", std::to_string(at.line->line));
  add(!state.variable.empty(), "variable", state.variable);
  add(state.colours_reads, "colour", "reads");
  add(!state.gpu.empty(), "gpu", state.gpu);
  add(!state.zoom.is_whole(), "zoom",
      fmt::format("{},{}", state.zoom.begin, std::min(state.zoom.end(), 1.0)));
  const Camera& camera = state.camera;
  add(camera != Camera(), "camera",
      fmt::format("{},{},{},{},{}", camera.yaw, camera.pitch, camera.zoom, camera.pan.x,
                  camera.pan.y));
  add(state.spread > 0, "spread", fmt::format("{}", state.spread));
  return words;
}

std::vector<std::string> as_arguments(const ViewArguments& arguments) {
  std::vector<std::string> words;
  std::vector<std::string> for_program = {"--"};
  for (const auto& [name, value, where] : arguments) {
    if (name == "argument") {
      for_program.push_back(value);
      continue;
    }
    // Joined to its flag, a value that begins with a dash is not taken for another flag.
    if (name != "lab" && !value.starts_with('-')) words.push_back("--" + name);
    words.push_back(value.starts_with('-') ? fmt::format("--{}={}", name, value) : value);
  }
  if (for_program.size() > 1) words.insert(words.end(), for_program.begin(), for_program.end());
  return words;
}

std::string as_command(const ViewArguments& arguments) {
  return "warpwalk " + shell_line(as_arguments(arguments));
}

}  // namespace warpwalk
