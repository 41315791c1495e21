// Takes the rounds from the block's trace, or with none from the cells that changed.
#include "app/worker/queries/pipeline_block.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "app/worker/queries/array.hpp"

namespace warpwalk {
namespace {

using BlockWork = BlockRoundsQuery::Work;

int add_operand(BlockWork& work, const Timeline& timeline, const Access& read) {
  const auto known = std::ranges::find(work.reads, cell_of(read), &BlockRoundsQuery::Operand::cell);
  if (known != work.reads.end()) return static_cast<int>(known - work.reads.begin());
  work.reads.push_back({cell_of(read), value_of(timeline, read)});
  return static_cast<int>(work.reads.size()) - 1;
}

void add_result(BlockWork& work, const Timeline& timeline, const Trace& trace,
                const Transfer& transfer) {
  constexpr std::size_t most_sources = 3;
  const Access& write = trace.accesses[transfer.write];
  BlockWork::Result result{{cell_of(write), value_of(timeline, write)}};
  for (const int source :
       std::span(transfer.sources).last(std::min(transfer.sources.size(), most_sources))) {
    result.sources.push_back(add_operand(work, timeline, trace.accesses[source]));
  }
  result.adds = write.kind == AccessKind::atomic_add ||
                (transfer.added && transfer.sources.size() <= most_sources);
  work.results.push_back(std::move(result));
}

std::map<int, BlockWork> work_in_trace(const Timeline& timeline, const Trace& trace, int round,
                                       BlockRoundsQuery::Answer& made) {
  const auto is_own = [&](const Access& access) {
    return access.touches_cell() && std::cmp_equal(access.block, made.block);
  };
  const auto local = [&](const Access& access) {
    return access.buffer == made.buffer ? access.cell - made.cells.first : -1;
  };
  std::map<int, BlockWork> threads;
  for (const Transfer& transfer : trace.transfers) {
    const Access& write = trace.accesses[transfer.write];
    if (!is_own(write) || write.barriers >= made.rounds.size()) continue;
    if (write.barriers == round) add_result(threads[write.thread], timeline, trace, transfer);
    if (write.buffer != made.buffer) continue;
    auto& wires = made.rounds[write.barriers];
    if (transfer.sources.empty()) wires.push_back({-1, local(write)});
    for (const int source : transfer.sources)
      wires.push_back({local(trace.accesses[source]), local(write)});
  }
  for (const Access& access : trace.accesses) {
    if (!is_own(access) || access.barriers != round) continue;
    (access.writes() ? made.written : made.read).insert(access.buffer);
    // A round may only read, as the first half of one of Hillis and Steele's does.
    BlockWork& work = threads[access.thread];
    if (work.results.empty() && work.reads.size() < 3) add_operand(work, timeline, access);
  }
  for (auto& [thread, work] : threads) work.thread = thread;
  return threads;
}

std::map<int, BlockWork> work_in_changes(QueryContext& context, int round,
                                         BlockRoundsQuery::Answer& made) {
  std::map<int, BlockWork> cells;
  for (const Touch& change : changes_of(context, context.step, made.cells)) {
    made.rounds[round].push_back({-1, change.index - made.cells.first});
    cells[change.index].results = {{{{made.buffer, change.index}, *made.cells.at(change.index)}}};
  }
  return cells;
}

}  // namespace

BlockRoundsQuery::Answer BlockRoundsQuery::answer(QueryContext& context) const {
  constexpr std::size_t most_nearest = 6;
  const Timeline& timeline = context.timeline();
  if (!timeline.ends_at_barrier(context.step)) return {};
  const Stage& stage = timeline.stage_of(context.step);
  const int buffer = main_buffer(timeline, context.step);
  const int length = timeline.cells_per_block(context.step, buffer);
  if (length == 0 || stage.grid.count() == 0) return {};
  Answer made{buffer, static_cast<int>(std::clamp<std::int64_t>(block, 0, stage.grid.count() - 1))};
  // The cells are read first: a trace runs the launch past this barrier.
  made.cells = context.cells(buffer, made.block * length, length);
  made.rounds.resize(stage.barriers.size());
  const int round = timeline.barriers_before(context.step);
  const auto trace = context.tracer().of_block(timeline.stage_index(context.step), made.block);
  made.traced = trace != nullptr;
  std::map<int, Work> all = trace != nullptr ? work_in_trace(timeline, *trace, round, made)
                                             : work_in_changes(context, round, made);
  for (std::vector<Wire>& wires : made.rounds) {
    std::ranges::sort(wires);
    wires.erase(std::unique(wires.begin(), wires.end()), wires.end());
  }
  made.working = static_cast<int>(all.size());
  for (auto& [thread, work] : all) made.nearest.push_back(std::move(work));
  const auto distance = [&](const Work& work) {
    const CellId cell =
        work.results.empty() ? work.reads[0].cell : work.results.back().written.cell;
    return cell.buffer == buffer ? std::abs(cell.index - made.cells.first - along * length)
                                 : length;
  };
  std::ranges::stable_sort(made.nearest, {}, distance);
  made.nearest.resize(std::min(made.nearest.size(), most_nearest));
  return made;
}

}  // namespace warpwalk
