// A caption states only what the launch configuration, the arguments and the trace show.
#include "app/sources/own/captions.hpp"

#include <fmt/core.h>

#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

std::vector<std::string> buffer_names(const StepFacts& facts, bool written) {
  std::vector<std::string> names;
  for (const BufferUse& use : facts.stage->uses) {
    if (!use.shared && use.written == written)
      names.push_back(as_caption(facts.timeline.buffers[use.buffer].name));
  }
  return names;
}

std::string describe_activity(const StepFacts& facts) {
  const Stage& stage = *facts.stage;
  if (facts.counts) {
    const auto [working, writing] = *facts.counts;
    if (working == 0) return "no thread touches memory";
    return fmt::format("{} of {} [{}] memory, and {} {{{}}}", format_count(working),
                       counted(stage.threads(), "thread"), working == 1 ? "touches" : "touch",
                       writing == 0 ? "none" : format_count(writing),
                       writing <= 1 ? "writes" : "write");
  }
  const std::vector<std::string> read = buffer_names(facts, false);
  const std::vector<std::string> written = buffer_names(facts, true);
  std::vector<std::string> actions;
  if (!read.empty()) actions.push_back("[read] " + listed(read));
  if (!written.empty()) actions.push_back("{write} " + listed(written));
  const std::string who = stage.is_kernel() ? counted(stage.threads(), "thread") : "a library step";
  return actions.empty() ? who + ", with no buffer in global memory"
                         : fmt::format("{} may {}", who, listed(actions));
}

}  // namespace

StepText describe_own_step(const StepFacts& facts) {
  if (facts.stage == nullptr) {
    const BufferInfo& input = facts.timeline.primary_buffer();
    return {"", fmt::format("The input: {} of {}, in the buffer “{}”.",
                            counted(facts.timeline.primary_length(), "cell"), input.type.name,
                            input.name)};
  }
  if (!facts.stage->does_work())
    return {"", "The host resizes, swaps or frees buffers, and launches nothing more."};
  const std::string kernel = as_caption(facts.stage->name);
  if (facts.timeline.ends_at_barrier(facts.step)) {
    const std::string which = facts.name == "Barrier"
                                  ? "a barrier"
                                  : fmt::format("the barrier “{}”", as_caption(facts.name));
    return {"", fmt::format("{}, up to {}: {}.", kernel, which, describe_activity(facts))};
  }
  return {"", fmt::format("{}{}: {}.", kernel, facts.stage->barriers.empty() ? "" : ", to its end",
                          describe_activity(facts))};
}

}  // namespace warpwalk
