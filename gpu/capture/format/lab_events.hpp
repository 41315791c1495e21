// What the process of an own lab is given, and what its `Run` adds to the recording.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "gpu/model/timeline.hpp"

namespace warpwalk::format {

constexpr std::string_view lab_chunk = "LAB ";
/// The name of the transfers that `Run` makes itself. They are not steps.
constexpr const char* lab_transfer = "lab";

/// In a lab, an access this far from every buffer still reads zero or is dropped.
constexpr std::uint64_t lab_tolerance = std::uint64_t{1} << 36;

/// A buffer is declared, or its description changes. Buffers are numbered from 0, in this order.
struct LabBuffer {
  int buffer = 0;
  BufferInfo info;
};

struct LabChange {
  Change change{};
  int allocation = -1;      ///< After a resize.
  bool is_initial = false;  ///< It makes an input, which step 0 shows.
};

/// It holds for the following stages.
struct LabPhase {
  std::string title;
  std::map<std::string, int, std::less<>> annotations;
};

/// A launch or a library step of `Run`. The calls that do it follow, unless it has no threads.
struct LabWork {
  bool is_library = false;
  bool has_launch = false;
  bool unordered = false;
  std::string name;
  Place place;
  Extent grid;
  Extent block;
  /// Each `shared_offset` counts from `shared_arrays_start`.
  std::vector<BufferUse> uses;
  std::vector<double> numbers;
  int raw_shared_bytes = 0;  ///< For `extern __shared__`.
};

/// `start` has returned, or a trial has run for long enough.
struct LabEnd {
  bool is_complete = true;
};

using LabEvent = std::variant<LabBuffer, LabChange, LabPhase, LabWork, LabEnd>;

/// Where a launch's `Shared` arguments begin in a block's shared memory, after `bytes_before`.
constexpr int shared_arrays_start(int bytes_before) { return (bytes_before + 15) / 16 * 16; }

struct LabJob {
  struct Input {
    BufferInfo info;
    std::string bytes;
  };

  std::map<std::string, std::string, std::less<>> settings;
  std::vector<Input> inputs;

  // On the CPU.
  ThreadOrder order;
  /// How many instructions the run may spend on running threads one at a time.
  std::uint64_t lane_instructions = 1 << 24;
  int cores = 0;             ///< 0 for all.
  double block_seconds = 0;  ///< A launch is stopped if none of its blocks ends for this long.
  double trial_seconds = 0;  ///< Above 0: a run that is still advancing by then ends.

  /// On a GPU: the same kernels as the interpreter takes them. Empty for a tuned variant.
  std::string ptx;
};

/// The app and its own libraries exchange these, and never store them. The readers throw
/// `BadInput`.
std::string to_bytes(const LabEvent& event);
std::string to_bytes(const LabJob& job);
LabEvent lab_event_from(std::string_view bytes);
LabJob lab_job_from(std::string_view bytes);

}  // namespace warpwalk::format
