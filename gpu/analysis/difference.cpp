// Pairs the steps of the two runs, and compares their buffers on the device.
#include "gpu/analysis/difference.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/analysis/statistics.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// A fault may remove a launch or a barrier, so launches are paired in order by name, and barriers
/// by label. The last steps of the two runs are always a pair.
std::vector<std::pair<int, int>> paired_steps(const RunInfo& broken, const RunInfo& correct) {
  std::vector<std::pair<int, int>> pairs;
  const std::vector<Stage>& all = correct.timeline->stages;
  auto match = all.begin();
  for (const Stage& stage : broken.timeline->stages) {
    match = std::ranges::find(match, all.end(), stage.name, &Stage::name);
    if (match == all.end()) break;
    int other = match->first_step;
    for (int step = stage.first_step; step < stage.last_step(); ++step) {
      while (other < match->last_step() && correct.labels[other] != broken.labels[step]) ++other;
      if (other < match->last_step()) pairs.emplace_back(step, other++);
    }
    pairs.emplace_back(stage.last_step(), match++->last_step());
  }
  pairs.emplace_back(broken.steps(), correct.steps());
  return pairs;
}

std::optional<FirstDifference> compare(RunSource& broken, int step, RunSource& correct,
                                       int other_step) {
  for (const int buffer : broken.timeline().buffers_at(step)) {
    const BufferInfo& info = broken.run_info().buffer(buffer);
    const int match = correct.timeline().find(info.name);
    if (match < 0 || correct.timeline().length(other_step, match) == Content::absent) continue;
    const BufferView ours = broken.view(step, buffer);
    const BufferView theirs = correct.view(other_step, match);
    if (!same_layout(info.type, theirs.info->type))
      return FirstDifference{step,
                             {buffer, 0},
                             fmt::format("{} holds {} instead of {}", info.name, info.type.name,
                                         theirs.info->type.name)};
    if (ours.length != theirs.length) {
      return FirstDifference{
          step,
          {buffer, std::min(ours.length, theirs.length)},
          fmt::format("{} has {} instead of {}", info.name, counted(ours.length, "cell"),
                      format_count(theirs.length))};
    }
    const std::optional<int> cell = find_different(broken.device(), ours, theirs, 0);
    if (!cell) continue;
    const auto text = [&](RunSource& run, int when, int id) {
      const Value value = run.read(when, id, *cell, 1).front();
      return info.is_unwritten(value) ? "unwritten" : info.text(value);
    };
    return FirstDifference{
        step,
        {buffer, *cell},
        fmt::format("{} is {} instead of {}", broken.run_info().cell_name(step, {buffer, *cell}),
                    text(broken, step, buffer), text(correct, other_step, match))};
  }
  return std::nullopt;
}

}  // namespace

std::optional<FirstDifference> find_difference_from_correct(RunSource& broken) {
  try {
    const std::unique_ptr<RunSource> correct = broken.without_fault();
    if (correct == nullptr) return std::nullopt;
    for (const auto& [step, other_step] : paired_steps(broken.run_info(), correct->run_info())) {
      if (auto difference = compare(broken, step, *correct, other_step)) return difference;
    }
  } catch (const OutOfMemory&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace warpwalk
