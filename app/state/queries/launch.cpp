// Traces one block, and times launches.
#include "app/state/queries/launch.hpp"

#include <algorithm>

namespace warpwalk {

BlockQuery::Answer BlockQuery::answer(Scene& scene) const {
  if (scene.step == 0) return {};
  const Script& script = scene.script();
  const Stage& stage = script.stage_of(scene.step);
  const int barriers = script.barriers_before(scene.step);
  Answer made{.block = static_cast<unsigned>(
                  std::max<std::int64_t>(std::min(block, stage.grid.count() - 1), 0))};
  made.trace = scene.tracer().of_block(script.stage_index(scene.step), made.block);
  if (made.trace == nullptr) return made;
  made.requests = requests_of(script, *made.trace, made.block, barriers);
  if (made.trace->whole) made.working.resize(stage.grid.count());
  const Access* counted = nullptr;
  for (const Access& access : made.trace->accesses) {
    if (access.barriers != barriers) continue;
    if (access.block == made.block) made.accesses.push_back(access);
    if (!made.trace->whole ||
        (counted != nullptr && counted->block == access.block && counted->thread == access.thread))
      continue;
    ++made.working[access.block];
    counted = &access;
  }
  return made;
}

Costs StepCostQuery::answer(Scene& scene) {
  const int stage = scene.script().stage_index(scene.step);
  measure_costs(scene.timeline(), std::max(stage, 0), stage + 1, scene.experiment.costs());
  return scene.experiment.costs();
}

Costs RunCostQuery::answer(Scene& scene) {
  measure_costs(scene.timeline(), 0, static_cast<int>(scene.script().stages.size()),
                scene.experiment.costs());
  return scene.experiment.costs();
}

}  // namespace warpwalk
