// Finds accesses outside their pointer's region, to freed memory, and at misaligned addresses.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "gpu/ptx/check/origins.hpp"
#include "gpu/ptx/check/reporter.hpp"

namespace warpwalk::ptx::check {

class BoundsCheck {
 public:
  BoundsCheck(const KernelLaunch& launch, DeviceMemory& memory, Origins& origins,
              Reporter& reporter)
      : launch_(launch), memory_(memory), origins_(origins), reporter_(reporter) {}

  /// Returns the lanes whose accesses are invalid.
  Lanes access(const Access& access);
  void end_launch();

 private:
  struct LaneAccess {
    Actor actor;
    int barriers;
    Op op;
    std::uint64_t address;
    int width;
  };

  bool is_valid(const Access& access, int lane);
  void report_without_origin(const LaneAccess& bad);
  void report_outside(const LaneAccess& bad, const Region& region, int count = 1);
  void report_freed(const LaneAccess& bad, const Region& region);
  void report_misaligned(const LaneAccess& bad);
  /// "thread 3 reads `what` on line 14"
  std::string describe(const LaneAccess& bad, const std::string& what) const;
  std::string describe_outside(const LaneAccess& bad, const Region& region) const;
  const MappedBuffer* buffer_of(const Region& region) const;

  const KernelLaunch& launch_;
  DeviceMemory& memory_;
  Origins& origins_;
  Reporter& reporter_;
  /// Accesses just before an argument that may be the end of one allocation or the start of the
  /// next. They are bugs if the kernel uses it as a start too. By origin and line, with a count.
  std::map<std::pair<Tag, int>, std::pair<LaneAccess, int>> undecided_;
};

}  // namespace warpwalk::ptx::check
