// Saves a run, a step at a time, with the capture header's own writer.
#include "app/io/files.hpp"

#include <fmt/core.h>
#include "app/sources/recordings/head.hpp"
#include "app/sources/recordings/layout.hpp"
#include "app/sources/recordings/members.hpp"
#include "app/sources/recordings/recording.hpp"
#include "gpu/base/format.hpp"
#include "gpu/capture/warpwalk/capture.hpp"
#include "gpu/model/digit.hpp"

namespace warpwalk {
namespace {

nlohmann::json launch_of(RunAnalysis& analysis, int step) {
  const Timeline& timeline = analysis.timeline();
  const Stage& stage = timeline.stage_of(step);
  const StageCost& cost = *analysis.costs().stages[timeline.stage_index(step)];
  nlohmann::json launch = {{"name", stage.name},
                           {"kind", stage.is_kernel()   ? "kernel"
                                    : stage.does_work() ? "library"
                                                        : "host"},
                           {"grid", {stage.grid.x, stage.grid.y, stage.grid.z}},
                           {"block", {stage.block.x, stage.block.y, stage.block.z}},
                           {"digit", {digit_of(stage).shift, digit_of(stage).bits}},
                           {"nanoseconds", std::llround(cost.seconds * 1e9)},
                           {"unseen-barriers", cost.unseen_barriers},
                           {"arguments", nlohmann::json::array()}};
  if (cost.accesses) launch["accesses"] = *cost.accesses;
  for (const BufferUse& use : stage.uses) {
    launch["arguments"].push_back(
        {{"buffer", timeline.buffers[use.buffer].name}, {"writes", use.written}});
  }
  for (const Change& change : stage.does_work() ? std::vector<Change>() : stage.changes)
    launch["arguments"].push_back(
        {{"buffer", timeline.buffers[change.buffer].name}, {"writes", true}});
  return launch;
}

nlohmann::json save_buffers(RunSource& source, int step, wwk::Writer& writer) {
  nlohmann::json entries = nlohmann::json::array();
  for (const int buffer : source.timeline().buffers_at(step)) {
    const BufferView view = source.settled_view(step, buffer);
    const std::size_t size = view.info->type.size;
    nlohmann::json& entry = entries.emplace_back(entry_of(*view.info));
    entry["length"] = view.length;
    if (view.written_fills != nullptr) {
      for (const KeyRange range : view.written_fills->cells.ranges())
        entry["written-fills"].push_back({range.begin, range.end});
    }
    entry["at"] =
        writer.data(view.length, size, [&](std::size_t first, std::size_t count, char* to) {
          source.progress().report("Recording", step / (source.timeline().steps() + 1.0));
          source.device().download(to, view.data + first * size, count * size);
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
    throw BadInput(fmt::format("A recording’s name must end in .wwk, but got '{}'.", path));
}

void write_recording(RunAnalysis& analysis, const std::string& path) {
  const Timeline& timeline = analysis.timeline();
  check_recording_name(path);
  if (const std::optional<ProgramInfo>& program = analysis.run_info().program) {
    OutputFile copy(path);
    program->recording.read([&](std::string_view piece) {
      analysis.source().progress().report("Recording", -1);
      copy.write(piece);
    });
    return copy.commit();
  }
  if (analysis.run_info().ran_on)
    throw BadInput("This is a recording already. Copy its file instead.");
  if (timeline.steps() >= most_recorded_steps)
    throw BadInput(fmt::format("This run has {}, and a recording holds {}. Use a smaller size.",
                               counted(timeline.steps(), "step"),
                               format_count(most_recorded_steps)));
  OutputFile file(path);
  wwk::Writer writer([&](const char* bytes, std::size_t size) { file.write({bytes, size}); });
  writer.begin(json_text(head_of(analysis)));
  measure_costs(analysis.source(), 0, static_cast<int>(timeline.stages.size()), analysis.costs());
  for (int step = 0; step <= timeline.steps(); ++step) {
    // With a complete trace, a caption can count what the threads did.
    const auto trace = step > 0 && timeline.stage_of(step).grid.count() == 1
                           ? analysis.tracer().of_block(timeline.stage_index(step), 0)
                           : nullptr;
    // The last caption may tell of the result, which must exist by then.
    if (step == timeline.steps()) analysis.source().seek(step);
    const StepText step_text = analysis.run_info().describe(step, trace.get());
    nlohmann::json step_json = {{"name", step_text.label},
                                {"caption", step_text.caption},
                                {"phase", step_text.phase},
                                {"buffers", save_buffers(analysis.source(), step, writer)}};
    if (step > 0)
      step_json.update(
          {{"launch", launch_of(analysis, step)}, {"at-barrier", timeline.ends_at_barrier(step)}});
    writer.text("STEP", json_text(step_json));
  }
  file.commit();
}

}  // namespace warpwalk
