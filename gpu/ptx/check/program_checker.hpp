// Checks a program's launches against CUDA's memory model, with shadow state and no log.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gpu/model/finding.hpp"
#include "gpu/ptx/buffer_map.hpp"
#include "gpu/ptx/interpreter.hpp"

namespace warpwalk::ptx {

/// It is told all that the program does to device memory, in order. Allocations go by their ids,
/// and offsets are in bytes.
class ProgramChecker {
 public:
  struct ByteRange {
    int allocation;
    std::uint64_t offset;
    std::uint64_t size;
  };

  /// Where a launch or a copy is on the timeline, and the names for its findings.
  struct Context {
    int first_step;
    int last_step;
    const BufferMap* buffers;
    Place call;
    /// Allocations that the launch is known not to write. Their reads need no shadow state.
    std::vector<int> read_only = {};
  };

  /// `line_name` gives "line 14", or "line 14 of a.cuh".
  explicit ProgramChecker(std::function<std::string(Place)> line_name);
  ~ProgramChecker();

  void allocate(int allocation, std::uint64_t address, std::uint64_t size, bool is_written);
  void release(int allocation, Place place);
  /// By the host, a fill, or a launch that is not checked.
  void write(const ByteRange& range);
  void copy(const ByteRange& to, const ByteRange& from);
  void copy_to_host(const ByteRange& from, const Context& context);
  /// Runs the launch, which changes its memory. The checker adds its observer to `options`, and its
  /// own finding for any fault other than `stopped`, `unsupported` and `unavailable_memory`.
  LaunchResult launch(const KernelLaunch& launch, RunOptions options, const Context& context);

  /// Findings and warnings, sorted by step, with repeats grouped.
  std::vector<Finding> findings() const;
  /// A sentence on what the checker itself had to leave out. Usually empty.
  std::string caveat() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpwalk::ptx
