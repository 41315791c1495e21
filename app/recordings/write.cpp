// Saves a run, a step at a time, with the capture header's own writer.
#include "app/io/files.hpp"

#include <fmt/core.h>
#include "app/recordings/head.hpp"
#include "app/recordings/layout.hpp"
#include "app/recordings/members.hpp"
#include "app/recordings/recording.hpp"
#include "gpu/capture/warpwalk/capture.hpp"
#include "gpu/runtime/format.hpp"

namespace warpwalk {
namespace {

nlohmann::json launch_of(Experiment& experiment, int step) {
  const Script& script = experiment.script();
  const Stage& stage = script.stage_of(step);
  const StageCost& cost = *experiment.costs().stages[script.stage_index(step)];
  nlohmann::json launch = {{"name", stage.name},
                           {"kind", stage.is_kernel()   ? "kernel"
                                    : stage.does_work() ? "library"
                                                        : "host"},
                           {"grid", {stage.grid.x, stage.grid.y, stage.grid.z}},
                           {"block", {stage.block.x, stage.block.y, stage.block.z}},
                           {"digit", {stage.digit.shift, stage.digit.bits}},
                           {"nanoseconds", std::llround(cost.seconds * 1e9)},
                           {"unseen-barriers", cost.unseen_barriers},
                           {"arguments", nlohmann::json::array()}};
  if (cost.accesses) launch["accesses"] = *cost.accesses;
  for (const Argument& argument : stage.arguments) {
    if (argument.buffer >= 0)
      launch["arguments"].push_back({{"buffer", script.buffers[argument.buffer].name},
                                     {"writes", argument.kind != Argument::Kind::input}});
  }
  for (const Change& change : stage.does_work() ? std::vector<Change>() : stage.changes)
    launch["arguments"].push_back(
        {{"buffer", script.buffers[change.buffer].name}, {"writes", true}});
  return launch;
}

nlohmann::json save_buffers(Timeline& timeline, int step, wwk::Writer& writer) {
  nlohmann::json entries = nlohmann::json::array();
  for (const int buffer : timeline.script().buffers_at(step)) {
    const BufferView view = timeline.view(step, buffer);
    const std::size_t size = view.info->type.size;
    nlohmann::json& entry = entries.emplace_back(entry_of(*view.info));
    entry["length"] = view.length;
    entry["at"] =
        writer.data(view.length, size, [&](std::size_t first, std::size_t count, char* to) {
          timeline.progress().report("Recording", step / (timeline.script().steps() + 1.0));
          timeline.device().download(to, view.data + first * size, count * size);
          return true;
        });
  }
  return entries;
}

std::string json_text(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

void check_recording_name(const std::string& path) {
  if (extension_of(path) != ".wwk")
    throw BadInput(fmt::format("A recording’s name ends in .wwk, unlike '{}'.", path));
}

void write_recording(Experiment& experiment, const std::string& path) {
  const Script& script = experiment.script();
  check_recording_name(path);
  if (script.saved) throw BadInput("This is a recording already. Copy its file instead.");
  if (script.steps() >= most_recorded_steps)
    throw BadInput(fmt::format("This run has {}, and a recording holds {}. Use a smaller size.",
                               counted(script.steps(), "step"), format_count(most_recorded_steps)));
  OutputFile file(path);
  wwk::Writer writer([&](const char* bytes, std::size_t size) { file.write({bytes, size}); });
  writer.begin(json_text(head_of(experiment)));
  measure_costs(experiment.timeline(), 0, static_cast<int>(script.stages.size()),
                experiment.costs());
  for (int step = 0; step <= script.steps(); ++step) {
    // A whole trace lets a caption count what the threads did.
    const auto trace = step > 0 && script.stage_of(step).grid.count() == 1
                           ? experiment.tracer().of_block(script.stage_index(step), 0)
                           : nullptr;
    const Wording wording = experiment.outline().word(step, trace.get());
    nlohmann::json said = {{"name", wording.label},
                           {"caption", wording.caption},
                           {"phase", wording.phase},
                           {"buffers", save_buffers(experiment.timeline(), step, writer)}};
    if (step > 0)
      said.update(
          {{"launch", launch_of(experiment, step)}, {"at-barrier", script.ends_at_barrier(step)}});
    writer.text("STEP", json_text(said));
  }
  file.commit();
}

}  // namespace warpwalk
