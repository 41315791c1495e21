// Describes a step of a lab, from its source text and the lab's own captions.
#include "gpu/labs/step_text.hpp"

#include <algorithm>
#include <cctype>
#include <set>

namespace warpwalk {
namespace {

StepCounts count_threads(const Trace& trace, int barriers) {
  std::set<std::pair<unsigned, int>> working;
  std::set<std::pair<unsigned, int>> writing;
  for (const Access& access : trace.accesses) {
    if (access.barriers != barriers || !access.touches_cell()) continue;
    working.emplace(access.block, access.thread);
    if (access.writes()) writing.emplace(access.block, access.thread);
  }
  return {static_cast<int>(working.size()), static_cast<int>(writing.size())};
}

std::string as_title(std::string name) {
  std::ranges::replace(name, '_', ' ');
  if (!name.empty()) name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
  return name;
}

std::string step_name(const RunInfo& run, int step) {
  if (step == 0) return "input";
  const Stage& stage = run.timeline->stage_of(step);
  if (!run.timeline->ends_at_barrier(step)) return stage.name;
  const Place barrier = stage.barriers[run.timeline->barriers_before(step)];
  const std::string_view line = run.file_of(barrier).line(barrier.line);
  const std::string_view comment = trim(line.substr(std::min(line.find("//"), line.size())));
  const std::string_view name = trim(comment.substr(std::min<std::size_t>(comment.size(), 2)));
  return std::string(name.empty() ? "Barrier" : name);
}

}  // namespace

StepText describe_lab_step(const Lab& lab, const Fault* fault, const RunInfo& run, int step,
                           const Trace* trace) {
  StepFacts facts{*run.timeline, run.settings, step, nullptr, step_name(run, step), 0, {}};
  if (step > 0) {
    facts.stage = &run.timeline->stage_of(step);
    const int barriers = run.timeline->barriers_before(step);
    if (run.timeline->ends_at_barrier(step)) {
      const auto first = facts.stage->barriers.begin();
      facts.repeat = static_cast<int>(std::count(first, first + barriers, first[barriers]));
    }
    if (trace != nullptr && trace->whole) facts.counts = count_threads(*trace, barriers);
  }
  StepText step_text = lab.describe(facts);
  if (fault != nullptr && fault->captions.contains(facts.name))
    step_text.caption = fault->captions.at(facts.name);
  if (step > 0 && !facts.stage->refusal.empty())
    step_text.caption =
        "The launch fails and no thread runs, but the program goes on: nothing checks its error.";
  if (step_text.label.empty()) step_text.label = facts.name;
  if (step_text.phase.empty() && step > 0) {
    step_text.phase = facts.stage->phase.empty() ? as_title(facts.name) : facts.stage->phase;
  }
  return step_text;
}

}  // namespace warpwalk
