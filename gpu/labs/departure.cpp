// Pairs the steps of the two runs, and compares their buffers on the device.
#include "gpu/labs/departure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/inspect/inspect.hpp"
#include "gpu/runtime/error.hpp"
#include "gpu/runtime/format.hpp"

namespace warpwalk {
namespace {

/// A fault may drop a launch, or a barrier. Launches are paired in order by their names, and their
/// barriers by their labels. The ends of the runs are always a pair.
std::vector<std::pair<int, int>> paired_steps(const Outline& broken, const Outline& correct) {
  std::vector<std::pair<int, int>> pairs;
  const std::vector<Stage>& all = correct.script->stages;
  auto twin = all.begin();
  for (const Stage& stage : broken.script->stages) {
    twin = std::ranges::find(twin, all.end(), stage.name, &Stage::name);
    if (twin == all.end()) break;
    int other = twin->first_step;
    for (int step = stage.first_step; step < stage.last_step(); ++step) {
      while (other < twin->last_step() && correct.labels[other] != broken.labels[step]) ++other;
      if (other < twin->last_step()) pairs.emplace_back(step, other++);
    }
    pairs.emplace_back(stage.last_step(), twin++->last_step());
  }
  pairs.emplace_back(broken.steps(), correct.steps());
  return pairs;
}

std::optional<Departure> compare(Experiment& broken, int step, Experiment& correct, int twin_step) {
  for (const int buffer : broken.script().buffers_at(step)) {
    const BufferInfo& info = broken.outline().buffer(buffer);
    const int twin = correct.script().find(info.name);
    if (twin < 0 || correct.script().length(twin_step, twin) == Content::absent) continue;
    const BufferView ours = broken.timeline().view(step, buffer);
    const BufferView theirs = correct.timeline().view(twin_step, twin);
    if (!same_layout(info.type, theirs.info->type))
      return Departure{step,
                       {buffer, 0},
                       fmt::format("{} holds {} instead of {}", info.name, info.type.name,
                                   theirs.info->type.name)};
    if (ours.length != theirs.length) {
      return Departure{step,
                       {buffer, std::min(ours.length, theirs.length)},
                       fmt::format("{} has {} instead of {}", info.name,
                                   counted(ours.length, "cell"), format_count(theirs.length))};
    }
    const std::optional<int> cell = find_different(broken.timeline().device(), ours, theirs, 0);
    if (!cell) continue;
    const auto text = [&](Experiment& run, int when, int id) {
      const Value value = run.timeline().read(when, id, *cell, 1).front();
      return info.is_unwritten(value) ? "unwritten" : info.text(value);
    };
    return Departure{
        step,
        {buffer, *cell},
        fmt::format("{} is {} instead of {}", broken.outline().cell_name(step, {buffer, *cell}),
                    text(broken, step, buffer), text(correct, twin_step, twin))};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Departure> find_difference(Experiment& first, Experiment& second) {
  const int steps = std::min(first.script().steps(), second.script().steps());
  for (int step = 0; step <= steps; ++step) {
    first.timeline().progress().report("Comparing", step / (steps + 1.0));
    if (auto departure = compare(first, step, second, step)) return departure;
  }
  return std::nullopt;
}

std::optional<Departure> find_departure(Experiment& broken) {
  Recipe mended = broken.recipe();
  if (std::exchange(mended.fault, nullptr) == nullptr) return std::nullopt;
  try {
    Experiment correct(broken.timeline().device(), broken.timeline().progress(), mended);
    for (const auto& [step, twin_step] : paired_steps(broken.outline(), correct.outline())) {
      if (auto departure = compare(broken, step, correct, twin_step)) return departure;
    }
  } catch (const OutOfMemory&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace warpwalk
