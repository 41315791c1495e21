// Drives the checker through a recorded program, and says what went unchecked.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/sources/recordings/program/program_replay.hpp"
#include "gpu/base/format.hpp"
#include "gpu/ptx/check/program_checker.hpp"

namespace warpwalk {
namespace {

using FaultKind = ptx::Fault::Kind;

class ProgramCheck {
 public:
  ProgramCheck(const ProgramReplay& replay, const RunInfo& run, LaunchLoader& loader,
               Progress& progress)
      : replay_(replay),
        recording_(*replay.recording),
        loader_(loader),
        progress_(progress),
        checker_([&run](Place place) { return run.line_name(place); }) {}

  Findings check() {
    const std::deque<Substitute>& substitutes = recording_.code.substitutes();
    for (int index = 0; index < std::ssize(substitutes); ++index) {
      checker_.allocate(loader_.id_of_substitute(index), substitutes[index].address,
                        substitutes[index].bytes.size(), true);
    }
    const std::vector<ProgramSteps::Origin>& origins = replay_.steps.origins;
    for (; call_ < recording_.call_count(); ++call_) {
      progress_.report("Checking", 1.0 * call_ / recording_.call_count());
      while (stage_ + 1 < std::ssize(origins) && origins[stage_ + 1].call <= call_) ++stage_;
      std::visit([this](const auto& call) { take(call); }, recording_.calls[call_]);
    }
    return verdict();
  }

 private:
  /// The checker keeps a bit for each byte that may be unwritten.
  static constexpr std::uint64_t most_tracked_bytes = std::uint64_t{8} << 30;

  struct Unchecked {
    int count = 0;
    std::string first;
  };

  const Stage& stage() const { return replay_.timeline().stages[stage_]; }

  void take(const format::Allocate& call) {
    const int id = allocations_++;
    const bool is_tracked = !call.is_written && tracked_bytes_ + call.size <= most_tracked_bytes;
    if (is_tracked) {
      tracked_bytes_ += call.size;
      tracked_.insert(id);
    }
    has_untracked_ = has_untracked_ || (!call.is_written && !is_tracked);
    checker_.allocate(id, call.address, call.size, !is_tracked);
  }

  void take(const format::Free& call) {
    if (tracked_.erase(call.allocation) > 0)
      tracked_bytes_ -= recording_.allocations[call.allocation]->size;
    checker_.release(call.allocation, call.place);
  }

  void mark_written(const std::vector<format::Piece>& pieces) {
    for (const format::Piece& piece : pieces)
      checker_.write({piece.allocation, piece.offset, piece.size});
  }

  void take(const format::Transfer& call) {
    if (call.kind == format::Transfer::Kind::other) return mark_written(call.pieces);
    const int to = call.to.allocation;
    const int from = call.from.allocation;
    // Memory that is not tracked counts as written, so only copies of tracked memory matter.
    if (!tracked_.contains(to) && !tracked_.contains(from)) return;
    const bool has_stage = stage_ >= 0 && replay_.steps.origins[stage_].call == call_;
    const ptx::BufferMap map = has_stage ? replay_.buffer_map(stage_) : ptx::BufferMap();
    const int step = stage_ >= 0 ? stage().last_step() : 0;
    const std::uint64_t rows = call.to_pitch == 0 && call.from_pitch == 0
                                   ? std::min<std::uint64_t>(call.rows, 1)
                                   : call.rows;
    for (std::uint64_t row = 0; row < rows; ++row) {
      progress_.check();
      const std::uint64_t size = to < 0     ? call.from.size
                                 : from < 0 ? call.to.size
                                            : std::min(call.to.size, call.from.size);
      const ptx::ProgramChecker::ByteRange target{to, call.to.offset + row * call.to_pitch, size};
      const ptx::ProgramChecker::ByteRange source{from, call.from.offset + row * call.from_pitch,
                                                  size};
      if (from < 0) {
        checker_.write(target);
      } else if (to < 0) {
        checker_.copy_to_host(source, {step, step, &map, call.place});
      } else {
        checker_.copy(target, source);
      }
    }
  }

  /// Whatever it may have written counts as written, so that it causes no false finding later.
  void leave_unchecked(const format::Launch& launch, const std::string& reason) {
    for (const format::Reach& reach : launch.reach) {
      if (reach.written)
        checker_.write({reach.allocation, 0, recording_.allocations[reach.allocation]->size});
    }
    Unchecked& unchecked = unchecked_[reason];
    if (unchecked.count++ == 0)
      unchecked.first = fmt::format("{}, at step {}", stage().name, stage().last_step());
  }

  void take(const format::Launch& launch) {
    if (!launch.refusal.empty()) return;
    if (!stage().is_instrumented())
      return leave_unchecked(launch, obstacle_to_interpreting(recording_, call_));
    const ptx::BufferMap map = replay_.buffer_map(stage_);
    ptx::ProgramChecker::Context context{stage().first_step, stage().last_step(), &map,
                                         launch.place};
    for (const format::Reach& reach : launch.reach) {
      if (!reach.written && !recording_.ran_on_gpu()) context.read_only.push_back(reach.allocation);
    }
    ptx::RunOptions options = loader_.options(call_, "Checking");
    options.keep_going = [this](double fraction) {
      progress_.report("Checking", (call_ + fraction) / recording_.call_count());
      return true;
    };
    const ptx::LaunchResult result = checker_.launch(loader_.load(call_), options, context);
    if (result.fault) return take_fault(launch, *result.fault);
    if (!recording_.ran_on_gpu()) return;
    const std::string difference =
        difference_from_gpu(recording_, replay_.buffers, loader_, call_, result, true, progress_);
    if (!difference.empty() && differing_.count++ == 0)
      differing_.first =
          fmt::format("{}, at step {}. {}", stage().name, stage().last_step(), difference);
  }

  void take_fault(const format::Launch& launch, const ptx::Fault& fault) {
    if (fault.kind == FaultKind::stopped) {
      leave_unchecked(launch, launch.was_stopped
                                  ? "The time limit stopped it, and only its start was checked."
                                  : fmt::format("Only its first {} warp instructions were checked.",
                                                format_power(most_interpreted_instructions)));
    } else if (fault.kind == FaultKind::unsupported ||
               fault.kind == FaultKind::unavailable_memory) {
      leave_unchecked(launch, fault.message);
    } else if (recording_.ran_on_gpu() && launch.has_result &&
               fault.kind != FaultKind::freed_memory) {
      // The GPU had memory or an order of threads that the recording does not show.
      finished_on_gpu_.insert(stage_);
      leave_unchecked(launch, fault_that_gpu_lacks(fault));
    } else {
      if (!recording_.ran_on_gpu() || !launch.has_result) explained_.insert(stage_);
    }
  }

  void take(const auto& /*call*/) {}

  int stage_at(int step) const { return replay_.timeline().stage_index(step); }

  Findings verdict() {
    Findings found;
    std::vector<Finding> all;
    for (Finding& finding : checker_.findings()) {
      const bool is_fault = finding.kind == BugKind::bad_pointer || finding.kind == BugKind::hang ||
                            finding.kind == BugKind::cuda_error;
      if (is_fault && finished_on_gpu_.contains(stage_at(finding.step))) continue;
      (is_warning(finding.kind) ? found.warnings : all).push_back(std::move(finding));
    }
    // A launch's first error is its fault, which the checker has now reported with names.
    for (const ProgramSteps::Error& error : replay_.steps.errors) {
      if (explained_.erase(stage_at(error.finding.step)) == 0)
        (is_warning(error.finding.kind) ? found.warnings : all).push_back(error.finding);
    }
    found.all = with_repeats_grouped(all);
    for (const auto& [reason, unchecked] : unchecked_) found.unchecked_launches += unchecked.count;
    found.caveat = caveat(found.unchecked_launches);
    return found;
  }

  std::string caveat(int unchecked_launches) const {
    std::string text;
    const auto say = [&text](const std::string& sentence) {
      if (!sentence.empty()) text += (text.empty() ? "" : " ") + sentence;
    };
    int named = 0;
    int reasons = 0;
    for (const auto& [reason, unchecked] : unchecked_) {
      if (++reasons > 3) break;
      named += unchecked.count;
      say(fmt::format("{} not checked in full ({}{}). {}",
                      counted(unchecked.count, "launch was", "launches were"),
                      unchecked.count > 1 ? "the first is " : "", unchecked.first, reason));
    }
    if (named < unchecked_launches)
      say(fmt::format("Other reasons left {} more unchecked.", unchecked_launches - named));
    if (differing_.count > 0) {
      say(fmt::format("In {}, what was checked differs from what the GPU did, first in {}",
                      counted(differing_.count, "launch", "launches"), differing_.first));
    }
    if (recording_.ran_on_gpu() && !recording_.is_lab()) {
      say("A GPU’s recording does not show which global memory is uninitialized, or where an array "
          "ends within an allocation.");
    }
    if (has_untracked_) {
      say(fmt::format("Beyond {} of memory, uninitialized reads were not looked for.",
                      format_bytes(most_tracked_bytes)));
    }
    say(checker_.caveat());
    for (const std::string& gap : recording_.gaps) say(gap);
    if (!replay_.steps.program.status) say("The recording ends before the program did.");
    return text;
  }

  const ProgramReplay& replay_;
  const ProgramRecording& recording_;
  LaunchLoader& loader_;
  Progress& progress_;
  ptx::ProgramChecker checker_;
  int call_ = 0;
  int stage_ = -1;  ///< The latest stage, which is this call's if it has one.
  int allocations_ = 0;
  std::set<int> tracked_;
  std::uint64_t tracked_bytes_ = 0;
  bool has_untracked_ = false;
  std::map<std::string, Unchecked> unchecked_;  ///< By reason.
  Unchecked differing_;
  std::set<int> finished_on_gpu_;  ///< Stages.
  std::set<int> explained_;        ///< Stages.
};

}  // namespace

Findings check_program(const ProgramReplay& replay, const RunInfo& run, LaunchLoader& loader,
                       Progress& progress) {
  return ProgramCheck(replay, run, loader, progress).check();
}

}  // namespace warpwalk
