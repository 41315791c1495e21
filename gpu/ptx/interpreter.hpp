// Runs a kernel on the CPU. The same inputs always give the same execution, on any number of cores.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "gpu/ptx/kernel.hpp"
#include "gpu/ptx/memory.hpp"

namespace warpwalk::ptx {

class Observer;

constexpr int most_block_threads = 1024;
constexpr int most_shared_bytes = 227 << 10;
constexpr int most_local_bytes = 512 << 10;  ///< For each thread.
constexpr int most_call_depth = 4096;
/// What %nsmid reports.
constexpr int multiprocessors = 4;

struct LaunchShape {
  Extent grid;
  Extent block;
  int dynamic_shared_bytes = 0;
};

struct KernelLaunch {
  const Kernel* kernel = nullptr;
  LaunchShape shape;
  std::span<const std::byte> arguments;  ///< Laid out as `Kernel::parameters` says.
  const AddressSpace* memory = nullptr;
  /// The address of the allocation that `malloc` divides. It starts as zeros, and holds the
  /// allocator's state too.
  std::uint64_t heap = 0;
  /// For a cooperative launch: the address of 256 zeroed bytes, for the grid's barrier.
  std::uint64_t grid_workspace = 0;
};

/// What a GPU did in a launch whose blocks depend on each other.
struct RecordedExecution {
  /// Every block. They all start at once, and take turns in this order at each barrier.
  std::vector<std::int64_t> blocks;
  /// By grid-wide thread: the results of its atomic additions, atomic exchanges and volatile loads
  /// in global memory. They replace the interpreter's own.
  std::unordered_map<std::int64_t, std::vector<std::uint64_t>> results;
};

struct RunOptions {
  Observer* observer = nullptr;  ///< With one, the launch runs on one core.
  int cores = 0;                 ///< 0 for all.
  /// The blocks to run, numbered x first; sorted and disjoint. Empty for all.
  std::vector<KeyRange> blocks;
  /// The order of blocks, and of a block's warps.
  ThreadOrder order;
  /// Each thread then runs alone until it has to wait, in that order, as in a native run on the
  /// CPU. This shows the races that a warp in lockstep hides. It is about 20 times slower, and
  /// every instruction that an observer sees has one lane.
  bool lane_at_a_time = false;
  /// An execution to repeat. `blocks` must then be empty, or all of them.
  const RecordedExecution* recorded = nullptr;
  unsigned char fill = unwritten_byte;  ///< What a block's shared memory holds at its start.
  /// Above 0: each block ends when it reaches a barrier for this time.
  int stop_at_barrier = 0;
  /// Gets the shared memory of each block that ends there, or ends earlier. It may be called from
  /// several threads at once, and again for the same block.
  std::function<void(std::int64_t block, std::span<const std::byte> shared)> save_shared;
  /// Called every few milliseconds on the calling thread, with the share of blocks that are done.
  /// False stops the launch. It may throw.
  std::function<bool(double fraction)> keep_going;
  /// The launch is stopped once its warps have executed about this many instructions. 0 for never.
  std::uint64_t most_warp_instructions = 0;
};

/// Why a launch ended early.
struct Fault {
  enum class Kind : std::uint8_t {
    illegal_address,  ///< Far from all device memory: a host pointer, null, or a wild index.
    freed_memory,
    unavailable_memory,  ///< An allocation with no `bytes`.
    misaligned,
    stack_overflow,
    assertion,
    trap,
    unsupported,
    hang,     ///< Every thread waits, and nothing can change.
    stopped,  ///< By `keep_going` or `most_warp_instructions`.
  };

  Kind kind;
  std::string message;  ///< Names the thread and the cause, and not the line.
  Place place;          ///< The innermost line of the user's code.
  std::int64_t block = 0;
  int thread = 0;
  int barriers = 0;  ///< How many its block had passed.
  std::uint64_t address = 0;
};

/// The part of an allocation that a launch used. Offsets are in bytes.
struct AllocationUse {
  int id;
  bool read = false;
  std::uint64_t written_begin = 0;
  std::uint64_t written_end = 0;

  bool written() const { return written_end > written_begin; }
};

struct LaunchResult {
  std::optional<Fault> fault;
  /// The barriers of the block that passed the most, up to `max_barriers`.
  std::vector<Place> barriers;
  std::vector<AllocationUse> uses;  ///< Sorted by id.
  std::string printed;
  std::uint64_t warp_instructions = 0;
  std::uint64_t thread_instructions = 0;
  std::uint64_t accesses = 0;  ///< Of lanes, to global and shared memory.
};

/// Why CUDA would reject a launch of this shape, or empty if it would not.
std::string refusal_of(const Kernel& kernel, const LaunchShape& shape);

/// Throws `BadInput` if there is a refusal, or if the arguments are too short. Blocks run in
/// `RunOptions::order`; a later one starts early only while all before it wait.
LaunchResult run(const KernelLaunch& launch, const RunOptions& options = {});

}  // namespace warpwalk::ptx
