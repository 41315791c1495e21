// Spares the interpreter a launch that repeats an earlier one on the same bytes, as the launches of
// a timing loop do. The interpreter is deterministic, so the result would be the same.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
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
  using Digest = std::array<std::uint64_t, 2>;

  /// What a launch did to one allocation.
  struct Effect {
    ptx::AllocationUse use;
    Digest after;
    std::optional<Digest> before;
    std::vector<std::byte> written;  ///< Turns `before` into `after`.
  };
  struct Entry {
    std::uint64_t misses = 0;  ///< In a row.
    TimedResult result;
    std::vector<Effect> effects;  ///< Empty unless the result can be used again.
  };

  Entry& entry_of(const ptx::KernelLaunch& launch);
  Digest digest_of(int id);
  bool is_worth_keeping(const ptx::LaunchResult& result);
  bool repeat(const std::vector<Effect>& effects);
  void keep(Entry& entry, const std::map<int, Digest>& before);

  DeviceMemory& memory_;
  std::uint64_t generation_ = 0;
  std::map<std::string, Entry> entries_;
};

}
