// Writes the message for each hazard, and adds the result of the reference check.
#include "gpu/analysis/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/analysis/difference.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

class HazardText {
 public:
  HazardText(const RunInfo& run_info, const Hazard& hazard)
      : run_info_(run_info), hazard_(hazard), stage_(run_info.timeline->stage_of(hazard.step)) {}

  Finding finding() const {
    Finding made{
        .kind = hazard_.kind, .step = hazard_.step, .message = sentence(), .count = hazard_.count};
    if (made.message.starts_with("thread")) made.message[0] = 'T';
    for (const Access& access : hazard_.accesses) {
      if (access.buffer >= 0) made.cell = cell_of(access);
      made.threads.push_back(access.block * stage_.block.count() + access.thread);
      if (access.place.line > 0) made.places.push_back(access.place);
    }
    if (hazard_.accesses.empty() && stage_.call.line > 0) made.places = {stage_.call};
    return made;
  }

 private:
  std::string thread(const Access& access) const {
    return stage_.grid.count() == 1
               ? fmt::format("thread {}", access.thread)
               : fmt::format("thread {} of block {}", access.thread, access.block);
  }

  static const char* verb(const Access& access) {
    return access.kind == AccessKind::read ? "reads"
           : is_atomic(access.kind)        ? "atomically changes"
                                           : "writes";
  }

  /// "thread 3 reads tile[2] on line 14"
  std::string describe_access(const Access& access) const {
    const int per_block = run_info_.timeline->cells_per_block(hazard_.step, access.buffer);
    return fmt::format(
        "{} {} {}[{}] on {}", thread(access), verb(access), run_info_.buffer(access.buffer).name,
        access.cell - std::int64_t{access.block} * per_block, run_info_.line_name(access.place));
  }

  std::string race(const Access& write, const Access& other) const {
    const char* why = write.block != other.block ? "No barrier synchronizes different blocks"
                      : write.thread / warp_size == other.thread / warp_size
                          ? "There is no barrier or __syncwarp between them"
                          : "There is no barrier between them";
    return fmt::format("{}, and {} {} it on {}. {}, so either may come first.",
                       describe_access(write), thread(other), verb(other),
                       run_info_.line_name(other.place), why);
  }

  std::string divergence(const Access& arrival, const Access& other) const {
    return fmt::format(
        "{} waits at the barrier on {}, but thread {} {}. All of a block’s threads must reach the "
        "same barrier.",
        thread(arrival), run_info_.line_name(arrival.place), other.thread,
        other.place.line > 0 ? "waits on " + run_info_.line_name(other.place)
                             : "has returned without reaching it");
  }

  std::string sentence() const {
    if (hazard_.kind == BugKind::bad_launch) return stage_.refusal + " It does not run.";
    const Access& first = hazard_.accesses.front();
    if (hazard_.kind == BugKind::race) return race(first, hazard_.accesses.back());
    if (hazard_.kind == BugKind::divergent_barrier)
      return divergence(first, hazard_.accesses.back());
    if (hazard_.kind == BugKind::uninitialized)
      return describe_access(first) + ", before anything has written it.";
    const int length = stage_.use_of(first.buffer)->length;
    const std::string& name = run_info_.buffer(first.buffer).name;
    if (length == 0) return fmt::format("{}, but {} has no cells.", describe_access(first), name);
    return fmt::format("{}, but {} has only the cells 0 to {}.", describe_access(first), name,
                       length - 1);
  }

  const RunInfo& run_info_;
  const Hazard& hazard_;
  const Stage& stage_;
};

Findings check_accesses(RunAnalysis& analysis) {
  Findings found{analysis.run_info().errors};
  if (!analysis.run_info().can.trace) return found;
  for (const Hazard& hazard : analysis.checker().hazards())
    found.all.push_back(HazardText(analysis.run_info(), hazard).finding());
  found.unchecked_launches = analysis.checker().unchecked_launches();
  if (found.unchecked_launches > 0) {
    found.caveat = fmt::format(
        "{} not checked: the checker handles only kernels that use spans, with up to {} accesses "
        "each.",
        counted(found.unchecked_launches, "launch was", "launches were"),
        format_power(Checker::most_entries));
  }
  return found;
}

}  // namespace

Findings examine(RunAnalysis& analysis) {
  std::optional<Findings> own = analysis.source().check();
  Findings found = own ? std::move(*own) : check_accesses(analysis);
  if (!analysis.check_result()) return found;
  Finding wrong{BugKind::wrong_result, analysis.timeline().steps(), *analysis.check_result()};
  if (const std::optional<FirstDifference> difference =
          find_difference_from_correct(analysis.source())) {
    wrong.step = difference->step;
    wrong.cell = difference->cell;
    wrong.message +=
        fmt::format(" The run first differs from the correct one at step {}, where {}.",
                    difference->step, difference->how);
  }
  found.all.push_back(std::move(wrong));
  return found;
}

}  // namespace warpwalk
