// Traces one block, follows each of its warps, and walks back from a cell.
#include "app/worker/queries/matrix_block.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "app/worker/queries/warp.hpp"
#include "app/worker/query_cache.hpp"
#include "gpu/analysis/provenance.hpp"

namespace warpwalk {
namespace {

/// Enough for the loads of a row and a column of 8,192.
constexpr int most_source_writes = 20'000;

void find_stored_variable(const Timeline& timeline, const WarpLines& lines,
                          BlockLinesQuery::Answer& made) {
  constexpr int rows_searched = 16;
  const int end = lines.all_rows().end;
  for (int row = end - 1; row >= std::max(end - rows_searched, 0); --row) {
    if (lines.rows[row].writing == 0) continue;
    for (const Assignment& write :
         lines.assignments(row, std::countr_zero(lines.rows[row].writing))) {
      if (!write.cell || write.cell->buffer < 0 || timeline.buffers[write.cell->buffer].shared)
        continue;
      std::set<std::string> names;
      for (const Term& term : write.terms) {
        if (!term.cell) names.insert(term.name);
      }
      for (const LaneVariable& variable : lines.variables(row)) {
        if (variable.is_parameter) names.erase(variable.name);
      }
      if (names.size() != 1) continue;
      made.stored_variable = *names.begin();
      made.stored_to = write.cell->buffer;
      return;
    }
  }
}

}  // namespace

TileQuery::Answer TileQuery::answer(QueryContext& context) const {
  const Timeline& timeline = context.timeline();
  if (context.step == 0 || !timeline.stage_of(context.step).is_kernel()) return std::nullopt;
  const std::int64_t shown = nearest_warp(timeline.stage_of(context.step), block, 0).block;
  const auto trace = context.tracer().of_block(timeline.stage_index(context.step), shown);
  if (trace == nullptr) return std::nullopt;
  const std::set<CellId> done = context.line ? written_by_line(context) : std::set<CellId>();
  QueryCache& cache = context.cache();
  if (cache.block_trace.lock() != trace || !cache.block || cache.block->block != shown) {
    cache.block.emplace(timeline, *trace, static_cast<unsigned>(shown));
    cache.block_trace = trace;
  }
  return find_block_tiles(timeline, *trace, *cache.block, context.step,
                          [&](CellId cell) { return !context.line || done.contains(cell); });
}

CellSourcesQuery::Answer CellSourcesQuery::answer(QueryContext& context) const {
  const Timeline& timeline = context.timeline();
  const int step = context.step;
  const std::optional<CellId> selected = find_cell(timeline, step, cell);
  if (!selected || step == 0) return {};
  const Stage& stage = timeline.stage_of(step);
  const bool is_ahead = looks_ahead && stage.may_write(selected->buffer) &&
                        !timeline.buffers[selected->buffer].shared;
  const Provenance past = trace_back(context.tracer(), is_ahead ? stage.last_step() : step,
                                     *selected, most_source_writes, false);
  if (past.history.empty()) return {.is_complete = past.chain.gaps.empty()};
  const Write& last = past.history.front();
  Answer made{.is_later = last.step > step, .is_complete = past.chain.gaps.empty()};
  if (last.step >= stage.first_step && last.thread != Write::no_thread)
    made.writer = {last.block, last.thread};
  for (const Write& write : past.chain.writes) {
    if (timeline.stage_index(write.step) != timeline.stage_index(last.step)) continue;
    // A cell that is read with one value in two steps is among the sources only once.
    const bool is_recent = write.step == step || write.step == step - 1;
    if (timeline.buffers[write.cell.buffer].shared && is_recent && write.cell != selected)
      add_cell(made.cells, write.cell);
    for (const Read& read : write.sources) {
      if (!timeline.buffers[read.cell.buffer].shared || read.step == step)
        add_cell(made.cells, read.cell);
    }
  }
  return made;
}

BlockLinesQuery::Answer BlockLinesQuery::answer(QueryContext& context) const {
  if (step > context.timeline().steps() || !why_no_lines(context.run_info(), step).empty())
    return {};
  const Stage& launch = context.timeline().stage_of(step);
  const WarpLine last = nearest_warp(launch, block, INT_MAX);
  Answer made;
  for (int warp = 0; warp <= last.warp; ++warp) {
    made.warps.push_back(context.source().warp_lines(step, last.block, warp));
    if (made.warps.back() == nullptr) return {};
    if (made.stored_to < 0) find_stored_variable(context.timeline(), *made.warps.back(), made);
  }
  return made;
}

}  // namespace warpwalk
