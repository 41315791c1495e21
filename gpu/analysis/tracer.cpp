// Traces in two passes: the first finds the threads that access the cells, the second logs them.
#include "gpu/analysis/tracer.hpp"

#include <algorithm>

#include "gpu/model/data_flow.hpp"

namespace warpwalk {
namespace {

/// A launch of up to this many threads × steps is traced whole for one of its blocks,
constexpr std::int64_t small_launch = 8192;
/// and one of up to this many also for some cells, which are often followed through many launches.
constexpr std::int64_t tiny_launch = 1024;

bool is_traced_whole(const Stage& launch, std::int64_t most_thread_steps) {
  return launch.unordered || launch.grid.count() == 1 ||
         launch.threads() * (std::ssize(launch.barriers) + 1) <= most_thread_steps;
}

constexpr std::size_t most_remembered_accesses = 2'000'000;
constexpr std::size_t most_remembered_traces = 2048;
/// Enough for a block of 1,024 threads in a product of side 1,024.
constexpr unsigned most_explained_accesses = 1U << 22;

/// An interpreter finds out only as it runs whether it can leave blocks out. `probe` is changed to
/// the one that was answered.
std::optional<Observation> observe_enough(RunSource& source, int stage, Probe& probe) {
  std::optional<Observation> seen = source.observe(stage, probe);
  if (!seen || seen->flow == nullptr) return std::nullopt;
  if (!seen->flow->needs_whole_search) return seen;
  probe.search = Probe::Search::whole;
  return source.observe(stage, probe);
}

}  // namespace

std::vector<KeyRange> merged(std::vector<KeyRange> ranges) {
  std::ranges::sort(ranges, {}, &KeyRange::begin);
  std::vector<KeyRange> joined;
  for (const KeyRange& range : ranges) {
    if (range.begin >= range.end) continue;
    if (joined.empty() || range.begin > joined.back().end) joined.push_back(range);
    joined.back().end = std::max(joined.back().end, range.end);
  }
  return joined;
}

std::shared_ptr<const Trace> Tracer::of_cells(int stage, std::vector<KeyRange> cells,
                                              Interest interest) {
  // A view needs few entries. A small log keeps a cell that all threads read from slowing it.
  const unsigned capacity = interest == Interest::touches ? 1U << 17 : Probe().capacity;
  // Few threads can make many accesses. An interpreter may then do better with fewer blocks.
  if (is_traced_whole(source_.timeline().stages[stage], tiny_launch)) {
    if (auto whole = of_small_launch(stage); whole != nullptr && !whole->truncated) return whole;
  }
  return get(stage,
             {.cells = merged(std::move(cells)),
              .writes_only = interest == Interest::writes || interest == Interest::all_writes,
              .search = interest == Interest::touches  ? Probe::Search::nearby
                        : interest == Interest::writes ? Probe::Search::until_written
                                                       : Probe::Search::whole,
              .capacity = capacity},
             interest);
}

std::shared_ptr<const Trace> Tracer::of_block(int stage, std::int64_t block) {
  const Stage& launch = source_.timeline().stages[stage];
  auto whole = of_small_launch(stage);
  if (whole != nullptr && !(whole->truncated && launch.grid.count() > 1)) return whole;
  const std::int64_t threads = launch.block.count();
  return of_threads(stage, {{block * threads, (block + 1) * threads}});
}

std::shared_ptr<const Trace> Tracer::of_block_in_lockstep(int stage, std::int64_t block) {
  auto shown = of_block(stage, block);
  if (shown == nullptr || !shown->flow->is_lane_at_a_time) return shown;
  const std::int64_t threads = source_.timeline().stages[stage].block.count();
  return get(stage, {.threads = {{block * threads, (block + 1) * threads}}, .in_lockstep = true},
             Interest::touches);
}

std::shared_ptr<const Trace> Tracer::of_threads(int stage, std::vector<KeyRange> threads) {
  return get(stage, {.threads = merged(std::move(threads)), .search = Probe::Search::nearby},
             Interest::touches);
}

std::shared_ptr<const Trace> Tracer::of_small_launch(int stage) {
  const Stage& launch = source_.timeline().stages[stage];
  if (!is_traced_whole(launch, small_launch)) return nullptr;
  return get(stage, {.threads = {{0, launch.threads()}}}, Interest::touches);
}

std::shared_ptr<const Trace> Tracer::get(int stage, Probe probe, Interest interest) {
  const Stage& launch = source_.timeline().stages[stage];
  if (!launch.traceable()) return nullptr;
  const bool whole = probe.threads == std::vector<KeyRange>{{0, launch.threads()}};
  const auto known = std::ranges::find_if(recent_, [&](const Remembered& entry) {
    return entry.stage == stage && entry.interest == interest && entry.probe == probe;
  });
  if (known != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, known);
    return known->trace;
  }

  const std::shared_ptr<Trace> trace =
      probe.cells.empty() ? follow(stage, probe) : find_and_follow(stage, probe, interest);
  if (trace == nullptr) return nullptr;
  trace->whole = whole && !trace->truncated;
  recent_.push_front({stage, std::move(probe), interest, trace});
  remembered_accesses_ += trace->accesses.size();
  // The newest stays whatever its size, since the next step is likely to want it again.
  while ((remembered_accesses_ > most_remembered_accesses && recent_.size() > 1) ||
         recent_.size() > most_remembered_traces) {
    remembered_accesses_ -= recent_.back().trace->accesses.size();
    recent_.pop_back();
  }
  return trace;
}

std::shared_ptr<Trace> Tracer::follow(int stage, const Probe& probe) {
  if (!probe.logs())
    return std::make_shared<Trace>(make_trace(stage, {.flow = std::make_shared<DataFlow>()}));
  Probe answered = probe;
  std::optional<Observation> seen = observe_enough(source_, stage, answered);
  return seen ? std::make_shared<Trace>(make_trace(stage, std::move(*seen))) : nullptr;
}

std::shared_ptr<Trace> Tracer::find_and_follow(int stage, const Probe& probe, Interest interest) {
  const Stage& launch = source_.timeline().stages[stage];
  Probe search = probe;
  std::optional<Observation> found = observe_enough(source_, stage, search);
  if (!found) return nullptr;
  const Observation& seen = *found;
  if (seen.log.empty() || !seen.flow->failure.empty())
    return std::make_shared<Trace>(make_trace(stage, std::move(*found)));
  const std::int64_t block = launch.block.count();
  const bool warps_communicate = !launch.barriers.empty() || seen.flow->communicates ||
                                 std::ranges::count(launch.uses, true, &BufferUse::shared) > 0;
  const bool whole_blocks = interest != Interest::touches && warps_communicate;
  const std::int64_t group = whole_blocks ? block : warp_size;
  std::vector<KeyRange> threads;
  for (const Access& access : seen.log) {
    const std::int64_t first = access.thread / group * group;
    const KeyRange range{access.block * block + first,
                         access.block * block + std::min(first + group, block)};
    if (threads.empty() || threads.back() != range) threads.push_back(range);
  }
  threads = merged(std::move(threads));

  // Complete logs of a few threads are more useful than partial logs of all.
  std::int64_t room = probe.capacity / 8;
  room -= room % group;
  bool truncated = seen.accesses > seen.log.size();
  // Of the writers of one cell, the last blocks leave its value.
  const bool keeps_last = probe.writes_only;
  if (keeps_last) std::ranges::reverse(threads);
  for (KeyRange& range : threads) {
    const std::int64_t kept = std::min(range.end - range.begin, room);
    truncated = truncated || kept < range.end - range.begin;
    range = keeps_last ? KeyRange{range.end - kept, range.end}
                       : KeyRange{range.begin, range.begin + kept};
    room -= kept;
  }
  Probe followed{.threads = merged(std::move(threads))};
  // That all blocks had to be searched for readers does not mean that they must run again.
  followed.search = interest == Interest::spread ? Probe::Search::nearby : search.search;
  if (interest != Interest::touches) followed.capacity = most_explained_accesses;
  std::shared_ptr<Trace> trace = follow(stage, followed);
  if (trace != nullptr) trace->truncated = trace->truncated || truncated;
  return trace;
}

}  // namespace warpwalk
