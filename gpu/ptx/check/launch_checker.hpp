// The observer of one launch, which hands each event to the checks.
#pragma once

#include <span>

#include "gpu/ptx/check/bounds_check.hpp"
#include "gpu/ptx/check/finite_check.hpp"
#include "gpu/ptx/check/race_check.hpp"
#include "gpu/ptx/check/unwritten_check.hpp"

namespace warpwalk::ptx::check {

class LaunchChecker final : public Observer {
 public:
  LaunchChecker(const KernelLaunch& launch, const ProgramChecker::Context& context,
                DeviceMemory& memory, FindingGroups& findings);

  void begin_block(const BlockState& block) override;
  void enter(const WarpState& warp, Lanes lanes, const Frame& frame,
             const Routine& routine) override;
  void compute(const Executed& done) override;
  void access(const Executed& done, const MemoryAccess& memory) override;
  void fence(const Executed& done) override { races_.fence(done); }
  void control(const Executed& done) override { unwritten_.control(done); }
  void exchange(const Exchange& exchange) override;
  void barrier(const BlockState& block, std::span<const Executed> arrivals) override;
  void end_launch(const LaunchResult& result);

  bool has_checked_races() const { return !races_.has_given_up(); }

 private:
  void report_fault(const Fault& fault);

  Reporter reporter_;
  CodePatterns patterns_;
  Origins origins_;
  BoundsCheck bounds_;
  RaceCheck races_;
  UnwrittenCheck unwritten_;
  FiniteCheck finite_;
  bool has_reported_fault_ = false;
};

}  // namespace warpwalk::ptx::check
