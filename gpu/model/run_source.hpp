// The interface to a run, for every kind of source.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "gpu/model/position.hpp"
#include "gpu/model/range_set.hpp"
#include "gpu/model/run_info.hpp"

namespace warpwalk {

struct LaunchResources;
struct LaunchWork;
class WarpLines;
struct WarpRequest;

/// Cells of one buffer that something has written. It has at least those that hold the fill.
struct WrittenFills {
  WrittenFills(Device& device, RangeSet written);

  RangeSet cells;
  Memory ranges;  ///< The same, as `KeyRange`s on the device.
};

/// A buffer's memory on the device. It is valid until its source next seeks.
struct BufferView {
  const BufferInfo* info;
  const unsigned char* data;
  int length;  ///< 0 for a buffer that does not exist at this step.
  /// Null unless the view is settled. Any other cell that holds the fill counts as unwritten.
  std::shared_ptr<const WrittenFills> written_fills = {};

  std::size_t bytes() const { return static_cast<std::size_t>(length) * info->type.size; }
  /// The value of `cell`, from a copy of its bytes on the host.
  Value value_of(int cell, const void* copy) const;
};

/// A source must implement `view`. The rest is optional, and `RunInfo::can` says what is supported.
/// Every call may throw `Cancelled` or `OutOfMemory`, and the source stays usable afterwards.
class RunSource {
 public:
  RunSource(const RunSource&) = delete;
  RunSource& operator=(const RunSource&) = delete;
  virtual ~RunSource() = default;

  /// The device that holds the buffers that `view` returns.
  Device& device() const { return device_; }
  Progress& progress() const { return progress_; }
  const RunInfo& run_info() const { return *run_info_; }
  std::shared_ptr<const RunInfo> share_run_info() const { return run_info_; }
  const Timeline& timeline() const { return *run_info_->timeline; }

  virtual BufferView view(const Position& at, int buffer) = 0;
  /// After this, the views of several buffers at `at` are valid together.
  virtual void seek(const Position& /*at*/) {}
  /// Does a few launches' worth of work that makes later seeks quicker, for a user who is at
  /// `step`. Returns whether there is more of it. It ends the validity of views, as a seek does.
  virtual bool work_ahead(int /*step*/) { return false; }
  /// A view that knows which cells are written. Finding that out may take as long as the run did.
  BufferView settled_view(const Position& at, int buffer);
  /// The same, except that it is left unsettled if settling would make the user wait.
  BufferView shown_view(const Position& at, int buffer);
  /// The cells in [first, first + count) that exist at that position, as in `shown_view`.
  std::vector<Value> read(const Position& at, int buffer, int first, int count);
  /// Allocates memory for the caller. The source may drop its caches to make room.
  virtual Memory allocate(std::size_t bytes) { return {device_, bytes}; }

  /// The accesses that `probe` selects, or `nullopt` for a stage with no trace. The log of an
  /// unordered stage is always complete, and comes from its only execution.
  virtual std::optional<Observation> observe(int /*stage*/, const Probe& /*probe*/) {
    return std::nullopt;
  }
  /// Like `observe`, but always executes the stage again. For an unordered stage, the result may
  /// differ from what its steps show.
  virtual Observation rerun(int stage, const Probe& probe) { return observe(stage, probe).value(); }
  /// What a warp executed in a step, and in the steps around it. The last few results are cached.
  /// Null if `why_no_lines` gives a reason. Throws `BadInput` if the launch has no such warp.
  std::shared_ptr<const WarpLines> warp_lines(int step, std::int64_t block, int warp);
  /// The seconds that a stage takes with no tracing.
  virtual double time(int stage) {
    return run_info_->stored_costs.stages.at(stage).value().seconds;
  }
  /// These two take a kernel's stage, and have their types in launch_usage.hpp.
  virtual LaunchResources resources(int stage);
  /// It interprets the launch, or a sample of the blocks of a long one.
  virtual LaunchWork count_work(int stage);

  /// What the source's own checker finds, with the errors of the run. `nullopt` if it has none.
  virtual std::optional<Findings> check() { return std::nullopt; }
  /// Compares the final result with the reference. Without a reference, it finds no mismatch.
  virtual Mismatch check_result() { return std::nullopt; }
  /// The same run without its fault. Null if it has no fault.
  virtual std::unique_ptr<RunSource> without_fault() { return nullptr; }

 protected:
  RunSource(Device& device, Progress& progress) : device_(device), progress_(progress) {}

  /// A source with `Capabilities::lines` answers this with `ptx::walk_warp`.
  virtual std::shared_ptr<const WarpLines> walk_warp(int /*stage*/,
                                                     const WarpRequest& /*request*/) {
    return nullptr;
  }
  /// Its `view` returns this for a position with a line: the buffer before the step, with the
  /// block's writes up to that line.
  BufferView view_at_line(const Position& at, int buffer);

  /// As `WrittenFills::cells`. It must leave the views at that position valid.
  virtual RangeSet find_written_fills(const Position& /*at*/, int /*buffer*/) { return {}; }

  Device& device_;
  Progress& progress_;
  /// A source fills it in its constructor.
  std::shared_ptr<RunInfo> run_info_ = std::make_shared<RunInfo>();

 private:
  BufferView view_with_fills(const Position& at, int buffer, bool may_search);

  /// By buffer and `Timeline::version`.
  std::map<std::pair<int, int>, std::shared_ptr<const WrittenFills>> written_fills_;
  struct LineCache;
  std::shared_ptr<LineCache> line_cache_;
};

}  // namespace warpwalk
