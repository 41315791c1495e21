// Sets up a recorded launch for the interpreter, with memory as the launch found it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/sources/recordings/program/program_recording.hpp"
#include "app/sources/recordings/program/scratch_copy.hpp"

namespace warpwalk {

/// The limits of one interpreted launch.
constexpr std::uint64_t most_interpreted_bytes = std::uint64_t{8} << 30;
constexpr std::size_t most_interpreted_allocations = 8192;
constexpr std::uint64_t most_interpreted_instructions = std::uint64_t{1} << 33;  ///< Of warps.

/// A sentence on why a launch that ran cannot be interpreted. Empty if it can.
std::string obstacle_to_interpreting(const ProgramRecording& recording, int call);

class LaunchLoader {
 public:
  LaunchLoader(const ProgramRecording& recording, Progress& progress)
      : recording_(recording), progress_(progress), tracker_(recording) {}

  /// The launch must have no obstacle. The result is valid until the next call.
  ptx::KernelLaunch load(int call);
  /// Options that report progress, can be cancelled, and keep to the limits. `task` is a literal.
  ptx::RunOptions options(int call, const char* task) const;

  /// An allocation as the launch found it, and as the interpreter left it. Null if the launch that
  /// was loaded last does not need it.
  const ScratchCopy* memory_of(int allocation) const;
  /// The number that the interpreter knows a substitute by.
  int id_of_substitute(int index) const {
    return static_cast<int>(recording_.allocations.size()) + index;
  }

 private:
  struct Resident {
    explicit Resident(std::size_t size) : copy(size) {}

    ScratchCopy copy;
    std::optional<Moment> holds;
  };

  void unload();
  void make_room(const LaunchFacts& facts);
  std::byte* restore(int allocation, Moment moment);

  const ProgramRecording& recording_;
  Progress& progress_;
  AllocationTracker tracker_;
  std::map<int, Resident> residents_;  ///< By allocation.
  std::uint64_t resident_bytes_ = 0;
  std::map<int, std::vector<std::byte>> substitutes_;  ///< By index.
  /// The loaded launch, and the address space that now has its bytes.
  const LaunchFacts* facts_ = nullptr;
  ptx::AddressSpace* space_ = nullptr;
};

}  // namespace warpwalk
