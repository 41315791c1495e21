// Tells the checker what the host does to the buffers, and interprets each launch under it.
#include "gpu/replay/replay_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/base/format.hpp"

namespace warpwalk {

ReplayCheck::ReplayCheck(const RunInfo& run)
    : timeline_(*run.timeline),
      checker_([&run](Place place) { return run.line_name(place); }),
      sizes_(timeline_.buffers.size()) {
  for (int buffer = 0; buffer < std::ssize(sizes_); ++buffer) {
    if (buffer < std::ssize(timeline_.initial)) {
      sizes_[buffer] =
          std::uint64_t{1} * timeline_.initial[buffer].length * timeline_.buffers[buffer].type.size;
    }
    const int id = InterpretedLaunch::id_of(buffer);
    checker_.allocate(id, InterpretedLaunch::address_of(id), sizes_[buffer], true);
  }
}

void ReplayCheck::copy(int to, std::uint64_t size, int from, std::uint64_t from_size) {
  checker_.allocate(to, InterpretedLaunch::address_of(to), size, false);
  if (const std::uint64_t kept = std::min(size, from_size); kept > 0)
    checker_.copy({to, 0, kept}, {from, 0, kept});
}

void ReplayCheck::resize(int buffer, int length) {
  const int id = InterpretedLaunch::id_of(buffer);
  const std::uint64_t size =
      std::uint64_t{1} * std::max(length, 0) * timeline_.buffers[buffer].type.size;
  copy(spare_id(), size, id, sizes_[buffer]);
  copy(id, size, spare_id(), size);
  sizes_[buffer] = size;
}

void ReplayCheck::swap(int first, int second) {
  const int first_id = InterpretedLaunch::id_of(first);
  const int second_id = InterpretedLaunch::id_of(second);
  copy(spare_id(), sizes_[first], first_id, sizes_[first]);
  copy(first_id, sizes_[second], second_id, sizes_[second]);
  copy(second_id, sizes_[first], spare_id(), sizes_[first]);
  std::swap(sizes_[first], sizes_[second]);
}

bool ReplayCheck::interpret(const Stage& stage, InterpretedLaunch& launch, Progress& progress) {
  ptx::ProgramChecker::Context context{stage.first_step, stage.last_step(), &launch.buffers(),
                                       stage.call};
  for (const BufferUse& use : stage.uses) {
    if (!use.shared && !stage.may_write(use.buffer))
      context.read_only.push_back(InterpretedLaunch::id_of(use.buffer));
  }
  std::ranges::sort(context.read_only);
  // The checker finds a race in any order of threads, and lockstep is the quickest.
  ptx::RunOptions options = launch.options(progress, "");
  options.lane_at_a_time = false;
  options.keep_going = [&, calls = 0](double fraction) mutable {
    constexpr int calls_of_long_launch = 4;
    if (++calls > calls_of_long_launch) {
      progress.report("Looking for bugs",
                      (stages_done_ + fraction) / static_cast<double>(timeline_.stages.size()));
    }
    return true;
  };
  if (stage.threads() > Stage::most_kept_threads) launch.fetch_all();
  return !checker_.launch(launch.launch(), options, context).fault;
}

void ReplayCheck::take(InterpretedLaunch* launch, Progress& progress) {
  const Stage& stage = timeline_.stages[stages_done_];
  for (const Change& change : stage.changes) {
    if (change.kind == Change::Kind::swap) {
      swap(change.buffer, change.operand);
    } else {
      resize(change.buffer, change.operand);
    }
  }
  if (!stage.refusal.empty()) {
    Finding& refused = refusals_.emplace_back(
        Finding{BugKind::bad_launch, stage.first_step, stage.refusal + " It does not run."});
    if (stage.call.line > 0) refused.places = {stage.call};
  } else if (!stage.is_kernel() || stage.threads() > 0) {
    if (launch == nullptr || !interpret(stage, *launch, progress)) {
      unchecked_ += stage.is_kernel() ? 1 : 0;
      // Whatever it may have written counts as written, so that it causes no false finding later.
      for (const BufferUse& use : stage.uses) {
        if (use.writes_global())
          checker_.write({InterpretedLaunch::id_of(use.buffer), 0, sizes_[use.buffer]});
      }
    }
  }
  ++stages_done_;
}

Findings ReplayCheck::findings() const {
  Findings found{.all = refusals_, .unchecked_launches = unchecked_, .caveat = checker_.caveat()};
  for (Finding& finding : checker_.findings())
    (is_warning(finding.kind) ? found.warnings : found.all).push_back(std::move(finding));
  std::ranges::stable_sort(found.all, {}, &Finding::step);
  if (unchecked_ > 0) {
    found.caveat = fmt::format(
        "{} not checked: the checker handles only kernels that use spans, with up to {} accesses "
        "each.{}{}",
        counted(unchecked_, "launch was", "launches were"), format_power(most_accesses),
        found.caveat.empty() ? "" : " ", found.caveat);
  }
  return found;
}

}  // namespace warpwalk
