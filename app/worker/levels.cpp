// Divides a run's steps among its tree's levels.
#include "app/worker/levels.hpp"

#include <algorithm>

namespace warpwalk {

std::vector<TreeLevel> levels_of(const RunInfo& run_info) {
  const Timeline& timeline = *run_info.timeline;
  const int nodes = timeline.find(Role::nodes);
  std::vector<TreeLevel> levels;
  const auto look_at = [&](int step) {
    const int known = levels.empty() ? 0 : levels.back().end;
    if (timeline.length(step, nodes) <= known) return;
    if (!levels.empty()) levels.back().cut_step = step;
    levels.push_back({known, timeline.length(step, nodes), 0, timeline.steps()});
  };
  look_at(0);
  for (const Stage& stage : timeline.stages) look_at(stage.last_step());

  // A level lasts to the end of its cut's phase, unless the next cut is in that phase too.
  for (std::size_t at = 0; at + 1 < levels.size(); ++at) {
    TreeLevel& level = levels[at];
    const auto phase = std::ranges::lower_bound(run_info.phases, level.cut_step, {}, &Phase::last);
    const int next_cut = levels[at + 1].cut_step;
    const bool has_own_phase =
        phase != run_info.phases.end() && (next_cut < 0 || next_cut > phase->last);
    level.last_step = has_own_phase ? phase->last : level.cut_step;
    levels[at + 1].first_step = level.last_step + 1;
  }
  return levels;
}

const TreeLevel& level_at(const std::vector<TreeLevel>& levels, int step) {
  const auto found = std::ranges::lower_bound(levels, step, {}, &TreeLevel::last_step);
  return found != levels.end() ? *found : levels.back();
}

int next_level_stop(const RunInfo& run_info, int step, int direction) {
  const std::vector<TreeLevel> levels = levels_of(run_info);
  const int marks = run_info.timeline->find(Role::marks);
  for (step += direction; step > 0 && step < run_info.steps(); step += direction) {
    if (levels.size() < 2 || level_at(levels, step).cut_step == step ||
        run_info.timeline->length(step, marks) > 0)
      break;
  }
  return std::clamp(step, 0, run_info.steps());
}

std::vector<int> steps_writing(const Timeline& timeline, int buffer, int first, int last) {
  std::vector<int> steps;
  for (int step = std::max(first, 1); step <= last; ++step) {
    if (timeline.stage_of(step).may_write(buffer)) steps.push_back(step);
  }
  return steps;
}

int written_buffer(const Timeline& timeline, int step, Role role) {
  if (step == 0) return -1;
  for (const BufferUse& use : timeline.stage_of(step).uses) {
    if (use.writes_global() && timeline.buffers[use.buffer].role == role) return use.buffer;
  }
  return -1;
}

}  // namespace warpwalk
