// Runs an own lab's launches in the interpreter: in its thread order, and within its limits.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "gpu/capture/format/lab_events.hpp"
#include "gpu/capture/standin/runtime.hpp"

namespace warpwalk::lab {

class InterpretedLaunches {
 public:
  InterpretedLaunches(standin::Runtime& runtime, const format::LabJob& job)
      : runtime_(runtime), job_(job), lane_instructions_(job.lane_instructions) {}

  /// Sets the order in `step` that gives this execution again.
  standin::TimedResult run(ptx::Kernel& kernel, const ptx::KernelLaunch& launch,
                           format::Launch& step);

 private:
  using Snapshot = std::vector<std::vector<std::byte>>;

  Snapshot snapshot() const;
  void restore(const Snapshot& saved) const;
  bool is_small(const ptx::KernelLaunch& launch) const;
  void end_trial_if_due() const;
  ptx::RunOptions options();

  standin::Runtime& runtime_;
  const format::LabJob& job_;
  std::uint64_t lane_instructions_;  ///< What is left of them.
  standin::Clock::time_point started_ = standin::Clock::now();
  bool has_stalled_ = false;
  std::set<const ptx::Kernel*> guarded_;
};

}  // namespace warpwalk::lab
