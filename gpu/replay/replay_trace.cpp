// What a replay answers by interpreting: traces, a warp's lines, and the checker's findings.
#include <algorithm>

#include "gpu/model/data_flow.hpp"
#include "gpu/ptx/trace/launch_trace.hpp"
#include "gpu/ptx/walk.hpp"
#include "gpu/replay/replay.hpp"
#include "gpu/replay/replay_check.hpp"
#include "gpu/replay/seeker.hpp"

namespace warpwalk {
namespace {

/// A launch of up to this many threads is interpreted whole, with no native search for its blocks.
constexpr std::int64_t few_threads = 256;
/// `Search::nearby` interprets at most this many threads.
constexpr std::int64_t most_nearby_threads = 1 << 15;

/// Returns whether any were dropped.
bool keep_first(std::vector<KeyRange>& blocks, std::int64_t count) {
  bool has_dropped = false;
  for (KeyRange& range : blocks) {
    has_dropped = has_dropped || range.end - range.begin > count;
    range.end = std::min(range.end, range.begin + count);
    count -= range.end - range.begin;
  }
  std::erase_if(blocks, [](KeyRange range) { return range.begin == range.end; });
  return has_dropped;
}

}  // namespace

RangeSet Replay::blocks_for(int stage, const Probe& probe) {
  const Stage& launch = timeline_->stages[stage];
  // Only the blocks of an unordered launch can depend on each other.
  if (launch.unordered || (probe.threads.empty() && launch.threads() <= few_threads))
    return RangeSet({{0, launch.grid.count()}});
  RangeSet blocks;
  const std::int64_t size = launch.block.count();
  for (const KeyRange range : probe.threads)
    blocks.add({range.begin / size, (range.end + size - 1) / size});
  if (!probe.threads.empty()) return blocks;

  const RangeSet wanted(probe.cells);
  RangeSet global;
  for (const BufferUse& use : launch.uses) {
    if (use.length == 0 || (probe.writes_only && !use.written)) continue;
    const std::int64_t first = cell_key(use.buffer, 0);
    for (const KeyRange cells :
         wanted.within({first, first + use.length * (use.shared ? launch.grid.count() : 1)})) {
      if (use.shared) {
        blocks.add({(cells.begin - first) / use.length, (cells.end - first - 1) / use.length + 1});
      } else {
        global.add(cells);
      }
    }
  }
  if (global.empty()) return blocks;
  const RangeSet touching =
      executor_.run(enter(stage), {.cells = global.ranges(), .writes_only = probe.writes_only})
          .blocks;
  leave(stage);
  for (const KeyRange range : touching.ranges()) blocks.add(range);
  return blocks;
}

std::optional<Observation> Replay::observe(int stage, const Probe& probe) {
  const Stage& launch = timeline_->stages[stage];
  if (!launch.traceable()) return std::nullopt;
  if (!probe.logs()) return rerun(stage, probe);
  std::vector<KeyRange> blocks = blocks_for(stage, probe).ranges();
  if (blocks.empty()) return Observation{.flow = std::make_shared<DataFlow>()};
  const bool is_partial = probe.threads.empty() && probe.search == Probe::Search::nearby &&
                          keep_first(blocks, most_nearby_threads / launch.block.count());

  const InterpretedLaunch interpreted = load(stage);
  ptx::RunOptions options = interpreted.options(progress_, "Tracing");
  options.blocks = std::move(blocks);
  Probe in_all = probe;
  in_all.search = Probe::Search::whole;
  Observation seen =
      ptx::observe_launch(interpreted.launch(), options, interpreted.buffers(), in_all);
  if (is_partial) seen.accesses = seen.log.size() + 1;
  return seen;
}

std::shared_ptr<const WarpLines> Replay::walk_warp(int stage, const WarpRequest& request) {
  const NativeCall& call = calls_[stage];
  const InterpretedLaunch interpreted = load(stage);
  ptx::RunOptions options = interpreted.options(progress_, "Following the warp");
  options.blocks = {timeline_->stages[stage].unordered
                        ? KeyRange{0, call.grid.count()}
                        : KeyRange{request.block, request.block + 1}};
  return ptx::walk_warp(interpreted.launch(), options, interpreted.buffers(),
                        &PtxCode::of(call.ptx).debug_info(), request);
}

bool Replay::is_checkable(int stage) {
  const Stage& launch = timeline_->stages[stage];
  if (!launch.is_instrumented() || !calls_[stage].runs) return false;
  const std::int64_t least = launch.threads() * (std::ssize(launch.barriers) + 1);
  return least <= few_threads ||
         (least <= ReplayCheck::most_accesses &&
          rerun(stage, {.count_accesses = true}).accesses <= ReplayCheck::most_accesses);
}

std::optional<Findings> Replay::check() {
  // If this is cancelled, the next call goes on where it stopped.
  if (check_ == nullptr) check_ = std::make_shared<ReplayCheck>(*run_info_);
  const int stages = static_cast<int>(timeline_->stages.size());
  for (int stage = check_->stages_done(); stage < stages; ++stage) {
    progress_.report("Looking for bugs", 1.0 * stage / stages);
    if (!is_checkable(stage)) {
      check_->take(nullptr, progress_);
      continue;
    }
    InterpretedLaunch launch = load(stage);
    std::shared_ptr<ReplayCheck> unfinished = std::move(check_);
    unfinished->take(&launch, progress_);
    check_ = std::move(unfinished);
  }
  return check_->findings();
}

}  // namespace warpwalk
