// A launch runs with its warps in lockstep. If it is small, it runs again a thread at a time, and
// that execution is kept only if its result differs.
#include "gpu/capture/lab/interpreted_launches.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

namespace warpwalk::lab {
namespace {

using standin::Clock;

double seconds_since(Clock::time_point time) {
  return std::chrono::duration<double>(Clock::now() - time).count();
}

/// A GPU goes on after an integer division by zero, and a lab ends there.
std::atomic<const ptx::Instruction*> division_by_zero = nullptr;
std::vector<ptx::Compute> unguarded_divisions;  ///< By `Instruction::target`.

void divide_guarded(const ptx::Instruction& instruction, const ptx::Registers& registers,
                    ptx::Lanes lanes) {
  const ptx::Operand divisor = instruction.inputs[1];
  const int unused_bits = 64 - 8 * ptx::size_of(divisor.type);
  ptx::for_lanes(lanes, [&](int lane) {
    const ptx::Instruction* none = nullptr;
    if (registers.bits(divisor, lane) << unused_bits == 0)
      division_by_zero.compare_exchange_strong(none, &instruction);
  });
  unguarded_divisions[instruction.target](instruction, registers, lanes);
}

void guard_divisions(ptx::Kernel& kernel) {
  for (ptx::Instruction& instruction : kernel.code) {
    if ((instruction.op != ptx::Op::divide && instruction.op != ptx::Op::remainder) ||
        ptx::is_float(instruction.inputs[1].type) || instruction.in_library)
      continue;
    instruction.target = static_cast<int>(unguarded_divisions.size());
    unguarded_divisions.push_back(std::exchange(instruction.compute, divide_guarded));
  }
}

}  // namespace

InterpretedLaunches::Snapshot InterpretedLaunches::snapshot() const {
  Snapshot saved;
  for (const ptx::Allocation& allocation : runtime_.memory.space().allocations()) {
    if (!allocation.is_freed)
      saved.emplace_back(allocation.bytes, allocation.bytes + allocation.size);
  }
  return saved;
}

void InterpretedLaunches::restore(const Snapshot& saved) const {
  auto next = saved.begin();
  for (const ptx::Allocation& allocation : runtime_.memory.space().allocations()) {
    if (!allocation.is_freed) std::ranges::copy(*next++, allocation.bytes);
  }
}

bool InterpretedLaunches::is_small(const ptx::KernelLaunch& launch) const {
  constexpr std::uint64_t most_bytes = 16 << 20;
  constexpr std::uint64_t least_thread_instructions = 16;
  const std::uint64_t threads = launch.shape.grid.count() * launch.shape.block.count();
  return threads > 1 && threads < lane_instructions_ / least_thread_instructions &&
         runtime_.memory.total_bytes() - runtime_.memory.free_bytes() <= most_bytes;
}

void InterpretedLaunches::end_trial_if_due() const {
  if (job_.trial_seconds <= 0 || seconds_since(started_) < job_.trial_seconds) return;
  runtime_.recording.add(format::LabEnd{false});
  _exit(0);
}

ptx::RunOptions InterpretedLaunches::options() {
  ptx::RunOptions chosen{.cores = job_.cores, .order = job_.order};
  chosen.keep_going = [this, done = 0.0, since = Clock::now()](double fraction) mutable {
    if (division_by_zero != nullptr) return false;
    if (fraction > std::exchange(done, fraction)) {
      end_trial_if_due();
      since = Clock::now();
    }
    has_stalled_ = seconds_since(since) > job_.block_seconds;
    return !has_stalled_ && Clock::now() < runtime_.deadline;
  };
  return chosen;
}

standin::TimedResult InterpretedLaunches::run(ptx::Kernel& kernel, const ptx::KernelLaunch& launch,
                                              format::Launch& step) {
  end_trial_if_due();
  if (guarded_.insert(&kernel).second) guard_divisions(kernel);
  const bool may_repeat = is_small(launch);
  const Snapshot before = may_repeat ? snapshot() : Snapshot();
  const Clock::time_point start = Clock::now();
  standin::TimedResult result{ptx::run(launch, options())};
  result.nanoseconds = std::chrono::nanoseconds(Clock::now() - start).count();
  step.order = job_.order;

  if (may_repeat && !result.fault && result.thread_instructions <= lane_instructions_) {
    const Snapshot in_lockstep = snapshot();
    restore(before);
    ptx::RunOptions one_at_a_time = options();
    one_at_a_time.lane_at_a_time = true;
    one_at_a_time.most_warp_instructions = 4 * result.thread_instructions + (1 << 20);
    ptx::LaunchResult other = ptx::run(launch, one_at_a_time);
    lane_instructions_ -= std::min(lane_instructions_, other.thread_instructions);
    const bool prints_differently =
        job_.order.kind != ThreadOrder::Kind::forwards && other.printed != result.printed;
    step.lane_at_a_time = !other.fault && (snapshot() != in_lockstep || prints_differently ||
                                           other.barriers != result.barriers);
    if (step.lane_at_a_time) return {std::move(other), result.nanoseconds};
    restore(in_lockstep);
    has_stalled_ = false;
  }

  const auto stop = [&](BugKind kind, const std::string& cause, Place place) {
    runtime_.recording.add(step);
    runtime_.stop({kind, cause, place, 0}, 1);
  };
  if (const ptx::Instruction* division = division_by_zero)
    stop(BugKind::exception, "Integer division by zero.", division->place);
  if (has_stalled_ && result.fault) {
    stop(BugKind::hang,
         fmt::format("A block has run for {:.3g} s, and was stopped. Look for an endless loop; if "
                     "it only needs longer, raise --time-limit or use a smaller size.",
                     job_.block_seconds),
         result.fault->place);
  }
  return result;
}

}  // namespace warpwalk::lab
