// Asks the source about one launch, and takes its time only if that is a GPU's.
#include "app/worker/queries/hardware.hpp"

#include "app/sources/code/ptxas.hpp"
#include "app/sources/launch_on_gpu.hpp"
#include "app/worker/query_context.hpp"

namespace warpwalk {
namespace {

bool has_launch(const Timeline& timeline, int stage) {
  return stage >= 0 && stage < std::ssize(timeline.stages) &&
         is_valid_launch(timeline.stages[stage]);
}

/// Empty if the CPU ran it, or if that is not known.
std::string gpu_that_ran(const RunInfo& run, const Device& device) {
  if (!run.ran_on) return device.backend() == Backend::cuda ? device.name() : "";
  return run.ran_on->find("CPU") == std::string::npos ? *run.ran_on : "";
}

}  // namespace

ResourcesQuery::Answer ResourcesQuery::answer(QueryContext& context) {
  const int stage = launch_near(context.timeline(), context.step);
  if (stage < 0) return {};
  Answer made{stage, context.source().resources(stage)};
  made.resources.compile = nullptr;
  return made;
}

CompiledUsageQuery::Answer CompiledUsageQuery::answer(QueryContext& context) const {
  if (!has_launch(context.timeline(), stage)) return {};
  RunSource& source = context.source();
  return compile_for_usage(source.resources(stage), capability, source.progress());
}

WorkQuery::Answer WorkQuery::answer(QueryContext& context) const {
  if (!has_launch(context.timeline(), stage)) return {};
  Answer made{.work = context.source().count_work(stage),
              .timed_on = gpu_that_ran(context.run_info(), context.device())};
  if (made.timed_on.empty()) return made;
  Costs& costs = context.analysis.costs();
  measure_costs(context.source(), stage, stage + 1, costs);
  made.seconds = costs.stages[stage].value().seconds;
  return made;
}

}  // namespace warpwalk
