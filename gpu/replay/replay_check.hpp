// Drives the checker through a lab's run, a stage at a time.
#pragma once

#include <functional>
#include <memory>

#include "gpu/model/run_info.hpp"
#include "gpu/ptx/check/program_checker.hpp"
#include "gpu/replay/interpreted_launch.hpp"

namespace warpwalk {

class ReplayCheck {
 public:
  /// A launch with more accesses than this is not checked.
  static constexpr std::int64_t most_accesses = 1 << 23;

  explicit ReplayCheck(const RunInfo& run);

  int stages_done() const { return stages_done_; }
  /// Takes the next stage. `launch` is null if it is not to be interpreted. Only a long launch can
  /// be cancelled, after which this object is of no use.
  void take(InterpretedLaunch* launch, Progress& progress);
  Findings findings() const;

 private:
  /// An allocation that holds a buffer's state while it is resized or swapped.
  int spare_id() const { return InterpretedLaunch::id_of(static_cast<int>(sizes_.size())); }
  void resize(int buffer, int length);
  void swap(int first, int second);
  /// Gives the allocation `to` a size, and as much of what is written in `from` as fits.
  void copy(int to, std::uint64_t size, int from, std::uint64_t from_size);
  bool interpret(const Stage& stage, InterpretedLaunch& launch, Progress& progress);

  const Timeline& timeline_;
  ptx::ProgramChecker checker_;
  std::vector<std::uint64_t> sizes_;  ///< In bytes, by buffer.
  std::vector<Finding> refusals_;
  int stages_done_ = 0;
  int unchecked_ = 0;
};

}  // namespace warpwalk
