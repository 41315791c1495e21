// Spares the interpreter a launch that repeats an earlier one on the same bytes, as the launches of
// a timing loop do. The interpreter is deterministic, so the result would be the same.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "gpu/capture/standin/device_memory.hpp"
#include "gpu/ptx/interpreter.hpp"

namespace warpwalk::standin {

struct TimedResult : ptx::LaunchResult {
  std::int64_t nanoseconds = 0;  ///< What interpreting took.
};

class LaunchCache {
 public:
  explicit LaunchCache(DeviceMemory& memory) : memory_(memory) {}

  /// Leaves memory as `ptx::run` does.
  TimedResult run(const ptx::KernelLaunch& launch, const ptx::RunOptions& options);

 private:
  struct Contents {
    int id;
    std::uint64_t offset;
    std::vector<std::byte> bytes;
  };
  struct Entry {
    std::uint64_t misses = 0;
    TimedResult result;
    /// All that the launch used, and what it wrote. Empty unless the result can be used again.
    std::vector<Contents> before;
    std::vector<Contents> after;
  };

  Entry& entry_of(const ptx::KernelLaunch& launch);
  bool is_worth_keeping(const ptx::LaunchResult& result) const;
  bool still_holds(const std::vector<Contents>& all);
  Contents contents_of(int id, std::uint64_t begin, std::uint64_t end);

  DeviceMemory& memory_;
  std::uint64_t generation_ = 0;
  std::map<std::string, Entry> entries_;
};

}
