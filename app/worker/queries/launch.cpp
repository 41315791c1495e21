// Traces one block, and times launches.
#include "app/worker/queries/launch.hpp"

#include <algorithm>

namespace warpwalk {

BlockQuery::Answer BlockQuery::answer(QueryContext& context) const {
  if (context.step == 0) return {};
  const Timeline& timeline = context.timeline();
  const Stage& stage = timeline.stage_of(context.step);
  const int barriers = timeline.barriers_before(context.step);
  Answer made{.block = static_cast<unsigned>(
                  std::max<std::int64_t>(std::min(block, stage.grid.count() - 1), 0))};
  made.trace = context.tracer().of_block(timeline.stage_index(context.step), made.block);
  if (made.trace == nullptr) return made;
  if (const auto in_step = context.tracer().of_block_in_lockstep(made.trace->stage, made.block))
    made.requests = requests_of(timeline, *in_step, made.block, barriers);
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

Costs StepCostQuery::answer(QueryContext& context) {
  const int stage = context.timeline().stage_index(context.step);
  measure_costs(context.source(), std::max(stage, 0), stage + 1, context.analysis.costs());
  return context.analysis.costs();
}

Costs RunCostQuery::answer(QueryContext& context) {
  measure_costs(context.source(), 0, static_cast<int>(context.timeline().stages.size()),
                context.analysis.costs());
  return context.analysis.costs();
}

}  // namespace warpwalk
