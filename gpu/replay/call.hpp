// What is needed to run a stage again: its compiled code and its arguments.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/device/memory.hpp"
#include "gpu/kernel/recorder.hpp"
#include "gpu/model/range_set.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

namespace ptx {
struct RecordedExecution;
}

/// How a run's launches are executed.
struct ExecutionPolicy {
  ThreadOrder order;
  /// The code may have bugs. Its kernels are always supervised, and a launch that CUDA would reject
  /// is recorded as failed.
  bool broken = false;
  bool unrepeatable = false;  ///< Its large launches are treated as unordered.
  bool has_race = false;      ///< Its small launches are too, and the interpreter executes them.
  unsigned char fill = unwritten_byte;  ///< The byte that new storage holds.
  /// A stage runs only once something needs its result, if its steps are known without running it.
  bool defers = false;
  /// As `Variant::overwriting`.
  std::vector<std::string> overwriting;
};

using HostFunction = void (*)(Recorder&);

struct Code {
  Code(HostFunction own, std::string_view packed = {}) : host(own), ptx(packed) {}

  HostFunction host;
  /// Its kernels as `PtxCode` takes them. Without it, no launch has a trace.
  std::string_view ptx;
};

/// What executed a launch in the first run. The steps show that execution.
enum class Execution : std::uint8_t { native, lockstep, lane_at_a_time };

struct NativeCall {
  std::string name;
  bool runs = false;  ///< False for a stage with no work, and for a refused launch.
  /// It may index out of bounds, or read shared memory that it has not written.
  bool stays_supervised = false;
  /// When it runs to its end, nothing depends on what its written buffers held before.
  bool overwrites = false;
  ThreadOrder order;
  Execution execution = Execution::native;
  /// For an unordered launch with a trace that ran on a GPU.
  std::shared_ptr<const ptx::RecordedExecution> recorded;
  KernelCode code;
  std::string_view ptx;  ///< As `Code::ptx`.
  LibraryCall library = nullptr;
  Extent grid;
  Extent block;
  int raw_shared_bytes = 0;
  std::vector<Argument> arguments;
};

/// Where each `Shared` argument of a stage starts in a block's memory; the last entry is the size.
std::vector<int> shared_offsets(const Timeline& timeline, const NativeCall& call);

/// What an execution showed, besides its effect on the buffers.
struct Outcome {
  std::vector<Place> barriers;
  std::map<int, Memory> shared;  ///< By buffer, after a stop at a barrier.
  std::uint64_t accesses = 0;
  RangeSet blocks;           ///< Those that used the cells that were asked about.
  bool has_strayed = false;  ///< On a GPU, an index was out of bounds.
  /// Null unless it was asked for, and all of it could be kept.
  std::shared_ptr<const ptx::RecordedExecution> recorded;
};

}  // namespace warpwalk
