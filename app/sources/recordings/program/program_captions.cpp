// Writes the label, caption and phase of each step of a recorded program.
#include <fmt/core.h>

#include <algorithm>

#include "app/sources/recordings/program/buffer_types.hpp"
#include "app/sources/recordings/program/program_replay.hpp"
#include "app/sources/recordings/program/symbol_names.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

std::string sides_text(Extent extent) {
  std::string text = format_count(extent.x);
  if (extent.y != 1 || extent.z != 1) text += " × " + format_count(extent.y);
  if (extent.z != 1) text += " × " + format_count(extent.z);
  return text;
}

class StepDescriber {
 public:
  StepDescriber(const ProgramReplay& replay, const RunInfo& run, int step)
      : replay_(replay),
        run_(run),
        step_(step),
        index_(replay.timeline().stage_index(step)),
        stage_(replay.timeline().stages[index_]),
        call_(replay.steps.origins[index_].call),
        name_(as_caption(stage_.name)) {}

  StepText describe() const {
    if (stage_.is_kernel()) return launch();
    if (stage_.kind != Stage::Kind::other) return transfer();
    const std::string changed = names([](const BufferUse& use) { return use.written; });
    if (stage_.name == unrecorded_name) {
      return {unrecorded_name,
              fmt::format("Work that is not in the recording has {{changed}} {}.", changed),
              "Not recorded"};
    }
    return {stage_.name,
            changed.empty() ? name_ + " changes no buffer."
                            : fmt::format("{} {{changes}} {}.", name_, changed),
            stage_.name};
  }

 private:
  /// The buffers in global memory for which `holds` is true.
  std::string names(auto holds) const {
    constexpr std::size_t most = 4;
    std::vector<std::string> all;
    std::int64_t count = 0;
    for (const BufferUse& use : stage_.uses) {
      if (use.shared || !holds(use)) continue;
      if (all.size() < most) all.push_back(as_caption(run_.buffer(use.buffer).name));
      ++count;
    }
    if (count > std::ssize(all)) all.back() = counted(count - std::ssize(all) + 1, "other buffer");
    return all.empty() ? "" : listed(all);
  }

  bool has_changed(const BufferUse& use) const {
    return use.written && run_.timeline->content(index_, use.buffer) !=
                              run_.timeline->content(index_ + 1, use.buffer);
  }

  /// "1,024 values", or bytes if they are not whole cells of one buffer.
  std::string amount(const format::Transfer& transfer) const {
    const auto row = static_cast<std::int64_t>(std::max(transfer.to.size, transfer.from.size));
    int cell = 0;
    if (stage_.copies.size() == 1 && stage_.copies[0].bytes == row) {
      const CopiedRange& copy = stage_.copies[0];
      const BufferInfo& info = run_.buffer(copy.to_buffer >= 0 ? copy.to_buffer : copy.from_buffer);
      if (info.note != unknown_type_note && row % info.type.size == 0) cell = info.type.size;
    }
    const std::string text = cell > 0 ? counted(row / cell, "value") : counted(row, "byte");
    const auto rows = static_cast<std::int64_t>(transfer.rows);
    return rows == 1 ? text : fmt::format("{} of {}", counted(rows, "row"), text);
  }

  StepText transfer() const {
    const auto& call = std::get<format::Transfer>(replay_.recording->calls[call_]);
    const auto is_at = [this](int CopiedRange::*end) {
      return [this, end](const BufferUse& use) {
        return std::ranges::count(stage_.copies, use.buffer, end) > 0;
      };
    };
    const auto side = [&](const format::Range& range, int CopiedRange::*end) {
      const std::string buffers = names(is_at(end));
      const bool is_host =
          range.allocation < 0 ||
          replay_.recording->allocations[range.allocation]->kind == format::Allocate::Kind::pinned;
      return !buffers.empty() ? buffers : is_host ? "the host" : "device memory";
    };
    const std::string to = side(call.to, &CopiedRange::to_buffer);
    const std::string from = side(call.from, &CopiedRange::from_buffer);
    StepText text;
    if (call.kind == format::Transfer::Kind::host) {
      text = {"host", fmt::format("The host {{writes}} to {} directly.", to), "Host writes"};
    } else if (call.kind == format::Transfer::Kind::set) {
      text = {"set", fmt::format("{} {{fills}} {} of {}.", name_, amount(call), to), "Fill"};
    } else {
      text = {"copy",
              fmt::format("{} copies {} from [{}] to {{{}}}.", name_, amount(call), from, to),
              from == "the host" ? "Copy in"
              : to == "the host" ? "Copy out"
                                 : "Copy"};
    }
    const std::string others = names(
        [&](const BufferUse& use) { return use.written && !is_at(&CopiedRange::to_buffer)(use); });
    if (!others.empty())
      text.caption += fmt::format(" The contents of {} have changed too.", others);
    return text;
  }

  std::string effect(const format::Launch& launch) const {
    const std::string read = names([](const BufferUse& use) { return !use.written; });
    if (!replay_.recording->ran_on_gpu()) {
      const std::string written = names([](const BufferUse& use) { return use.written; });
      if (written.empty())
        return read.empty() ? "touches no buffer" : fmt::format("only [reads {}]", read);
      return fmt::format("{}{{writes {}}}", read.empty() ? "" : "[reads " + read + "], and ",
                         written);
    }
    if (!launch.has_result) return "has no saved result, since it failed or did not end in time";
    const std::string changed = names([this](const BufferUse& use) { return has_changed(use); });
    const std::string others = names([this](const BufferUse& use) { return !has_changed(use); });
    return fmt::format("{}{}", others.empty() ? "" : "can reach " + others + ", and ",
                       changed.empty() ? "changes nothing" : "{changes} " + changed);
  }

  StepText launch() const {
    const format::Launch& call = replay_.recording->launch(call_);
    if (!call.refusal.empty())
      return {stage_.name, name_ + " does not run. " + as_caption(call.refusal), stage_.name};
    if (run_.timeline->ends_at_barrier(step_)) {
      const int passed = run_.timeline->barriers_before(step_);
      const Place place = stage_.barriers[passed];
      return {
          fmt::format("barrier {}", passed + 1),
          fmt::format("{}, up to barrier {} of {}{}{}.", name_, passed + 1, stage_.barriers.size(),
                      place.line > 0 ? ", on " + as_caption(run_.line_name(place)) : "",
                      replay_.recording->ran_on_gpu() ? ", as the interpreter runs it" : ""),
          stage_.name};
    }
    const std::string operation = operation_in_name(call.kernel);
    std::string caption = fmt::format(
        "{}{}, in {} block{} of {} thread{}, {}.", name_,
        operation.empty() ? "" : " with " + as_caption(operation), sides_text(call.shape.grid),
        call.shape.grid.count() == 1 ? "" : "s", sides_text(call.shape.block),
        call.shape.block.count() == 1 ? "" : "s", effect(call));
    if (call.was_stopped) caption += " The time limit stopped it.";
    if (!stage_.is_instrumented())
      caption += " " + as_caption(obstacle_to_interpreting(*replay_.recording, call_));
    if (const auto found = replay_.survey.differences.find(call_);
        found != replay_.survey.differences.end())
      caption += " The interpreter’s result differs from the GPU’s, which is shown.";
    return {stage_.name, caption,
            operation.empty() || !stage_.barriers.empty() ? stage_.name : operation};
  }

  const ProgramReplay& replay_;
  const RunInfo& run_;
  int step_;
  int index_;
  const Stage& stage_;
  int call_;
  std::string name_;
};

}  // namespace

StepText describe_program_step(const ProgramReplay& replay, const RunInfo& run, int step) {
  if (step > 0) return StepDescriber(replay, run, step).describe();
  return {"start",
          run.steps() == 0 ? "There is no copy, fill or launch to show."
                           : "Device memory before the first copy, fill or launch.",
          "Start"};
}

}  // namespace warpwalk
