// Chooses the blocks to interpret for a probe.
//
// Blocks that do not communicate can run alone and in any order, unless they race. So a cell's
// block is searched for where it is likely, and a launch that is quick or communicates is run in
// order.
#include "gpu/ptx/trace/launch_trace.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "gpu/ptx/trace/cell_finder.hpp"
#include "gpu/ptx/trace/flow_observer.hpp"
#include "gpu/ptx/trace/read_counter.hpp"

namespace warpwalk::ptx {
namespace {

/// Warp instructions that take a few hundredths of a second. It is both the size of a launch that
/// counts as quick, and the budget of `Search::nearby`.
constexpr double quick_instructions = 1 << 20;

/// Runs some of a launch's blocks at a time, and each only once.
class BlockRunner {
 public:
  BlockRunner(const KernelLaunch& launch, RunOptions options, Probe::Search search, AccessLog& log)
      : launch_(launch),
        options_(std::move(options)),
        is_ordered_(search == Probe::Search::whole),
        log_(log),
        left_(options_.blocks) {
    if (options_.blocks.empty()) left_.add({0, launch.shape.grid.count()});
    total_ = left_.count();
    // The blocks of a cooperative launch all wait for each other.
    if (!is_ordered_ && launch.grid_workspace != 0) log_.flow().needs_whole_search = true;
  }

  KeyRange all() const { return {0, launch_.shape.grid.count()}; }
  bool is_ordered() const { return is_ordered_; }
  bool has_spent_budget() const { return instructions_ > quick_instructions; }
  bool can_go_on() const {
    return !left_.empty() && !log_.is_truncated() && !log_.flow().needs_whole_search &&
           !has_failed_;
  }

  /// Stops early once `has_enough` is true.
  void run_blocks(const RangeSet& blocks, Observer& observer,
                  const std::function<bool()>& has_enough = {}) {
    if (!can_go_on()) return;
    RunOptions options = options_;
    options.observer = &observer;
    options.blocks.clear();
    for (const KeyRange range : blocks.ranges())
      std::ranges::copy(left_.within(range), std::back_inserter(options.blocks));
    if (options.blocks.empty()) return;
    const auto before = static_cast<double>(total_ - left_.count());
    for (const KeyRange range : options.blocks) left_.remove(range);
    const auto after = static_cast<double>(total_ - left_.count());

    DataFlow& flow = log_.flow();
    const auto lacks_order = [&] { return !is_ordered_ && flow.communicates; };
    bool was_ended = false;
    options.keep_going = [&](double fraction) {
      if (options_.keep_going && !options_.keep_going((before + fraction * (after - before)) /
                                                      static_cast<double>(total_)))
        return false;
      was_ended = lacks_order() || log_.is_truncated() || (has_enough && has_enough());
      return !was_ended;
    };
    const LaunchResult result = run(launch_, options);
    instructions_ += static_cast<double>(result.warp_instructions);
    if (result.fault && !was_ended) note_fault(*result.fault);
    const bool is_quick =
        !was_ended && instructions_ / after * static_cast<double>(total_) <= quick_instructions;
    flow.needs_whole_search = lacks_order() || (!is_ordered_ && (is_quick || has_failed_));
    flow.is_exhaustive = is_ordered_ || (left_.empty() && !was_ended);
  }

 private:
  /// The program's own faults ended the launch when it ran too, so the log is complete.
  void note_fault(const Fault& fault) {
    has_failed_ = true;
    if (fault.kind == Fault::Kind::unsupported || fault.kind == Fault::Kind::unavailable_memory ||
        fault.kind == Fault::Kind::stopped)
      log_.flow().failure = fault.message;
  }

  const KernelLaunch& launch_;
  RunOptions options_;
  bool is_ordered_;
  AccessLog& log_;
  RangeSet left_;
  std::int64_t total_;
  double instructions_ = 0;
  bool has_failed_ = false;
};

void follow_threads(const KernelLaunch& launch, const Probe& probe, BlockRunner& runner,
                    AccessLog& log) {
  const std::int64_t size = launch.shape.block.count();
  RangeSet blocks;
  for (const KeyRange range : probe.threads)
    blocks.add({range.begin / size, (range.end + size - 1) / size});
  const RangeSet threads(probe.threads);
  FlowObserver observer(launch, threads, log);
  const std::int64_t count = blocks.count();
  runner.run_blocks(runner.is_ordered() ? RangeSet({runner.all()}) : blocks, observer,
                    [&] { return observer.ended_blocks() == count; });
}

/// The blocks within `radius` of those that are likely to write the cells.
RangeSet likely_blocks(const LaunchShape& shape, const BufferMap& buffers, const RangeSet& cells,
                       std::int64_t radius) {
  const std::int64_t count = shape.grid.count();
  const std::int64_t threads = shape.block.count();
  RangeSet blocks;
  for (const MappedBuffer& buffer : buffers) {
    const std::int64_t first = cell_key(buffer.buffer, 0);
    const double ratio = static_cast<double>(count) / std::max(buffer.length, 1);
    for (const KeyRange range : cells.within({first, first + buffer.length})) {
      for (const std::int64_t cell : {range.begin - first, range.end - 1 - first}) {
        // In proportion to the buffer; or a thread for each cell, as in a grid-stride loop.
        for (const std::int64_t block :
             {static_cast<std::int64_t>(static_cast<double>(cell) * ratio), cell / threads % count})
          blocks.add({block - radius, block + radius + 1});
      }
    }
  }
  return blocks;
}

void find_cells(const KernelLaunch& launch, const Probe& probe, BlockRunner& runner,
                AccessLog& log) {
  CellFinder finder(probe, log);
  if (runner.is_ordered()) return runner.run_blocks(RangeSet({runner.all()}), finder);
  runner.run_blocks(finder.owners(), finder);
  for (std::int64_t radius = 0; runner.can_go_on() && !finder.unwritten().empty();
       radius += radius / 2 + 1) {
    runner.run_blocks(likely_blocks(launch.shape, log.buffers(), finder.unwritten(), radius),
                      finder);
    if (probe.search == Probe::Search::nearby && runner.has_spent_budget()) return;
  }
}

}  // namespace

Observation observe_launch(const KernelLaunch& launch, RunOptions options, const BufferMap& buffers,
                           const Probe& probe) {
  if (!probe.logs()) {
    LaunchResult result = run(launch, options);
    return {.barriers = std::move(result.barriers), .accesses = result.accesses};
  }
  AccessLog log(launch, buffers, probe.capacity);
  if (probe.in_lockstep) options.lane_at_a_time = false;
  log.flow().is_lane_at_a_time = options.lane_at_a_time;
  BlockRunner runner(launch, std::move(options), probe.search, log);
  if (probe.count_accesses && !probe.threads.empty()) {
    ReadCounter counter(buffers, log.flow());
    runner.run_blocks(RangeSet({runner.all()}), counter);
  } else if (probe.threads.empty()) {
    find_cells(launch, probe, runner, log);
  } else {
    follow_threads(launch, probe, runner, log);
  }
  return log.finish();
}

}  // namespace warpwalk::ptx
