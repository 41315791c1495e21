// Walks the stages forwards, with the set of cells that hold a value or a result derived from it.
#include <algorithm>
#include <set>

#include "gpu/analysis/observed.hpp"
#include "gpu/analysis/provenance.hpp"

namespace warpwalk {
namespace {

class ForwardTracer {
 public:
  ForwardTracer(Tracer& tracer, int step, CellId cell, int limit)
      : tracer_(tracer),
        timeline_(tracer.source().timeline()),
        step_(step),
        limit_(limit),
        derived_cells_{cell} {}

  Chain walk() {
    const int stages = static_cast<int>(timeline_.stages.size());
    const int first = timeline_.stage_index(step_) + (timeline_.ends_at_barrier(step_) ? 0 : 1);
    for (int index = first; index < stages && !derived_cells_.empty(); ++index) {
      tracer_.source().progress().report("Following the value",
                                         1.0 * (index - first) / (stages - first));
      if (timeline_.stages[index].first_step > step_) cross_changes(index);
      cross_launch(index);
    }
    return std::move(chain_);
  }

 private:
  void cross_changes(int index) {
    std::set<CellId> kept;
    for (CellId cell : derived_cells_) {
      cell.buffer = timeline_.stages[index].name_after(cell.buffer);
      if (cell.index < timeline_.content(index + 1, cell.buffer).length) kept.insert(cell);
    }
    derived_cells_ = std::move(kept);
  }

  void cross_launch(int index) {
    const Stage& stage = timeline_.stages[index];
    std::vector<KeyRange> cells;
    for (const CellId cell : derived_cells_) {
      if (stage.use_of(cell.buffer) != nullptr)
        cells.push_back(cell_range(cell.buffer, cell.index, 1));
    }
    if (cells.empty()) return;
    const auto trace = tracer_.of_cells(index, std::move(cells), Tracer::Interest::spread);
    if (trace == nullptr) {
      chain_.add_gap(untraced_gap(stage));
      std::erase_if(derived_cells_, [&](CellId cell) { return stage.may_write(cell); });
      return;
    }

    std::vector<bool> is_derived(trace->accesses.size());
    auto transfer = trace->transfers.begin();
    for (int step = stage.first_step; step <= stage.last_step(); ++step) {
      const int barriers = step - stage.first_step;
      const auto end = std::find_if(transfer, trace->transfers.end(), [&](const Transfer& later) {
        return trace->accesses[later.write].barriers > barriers;
      });
      if (step > step_) cross_step(*trace, barriers, {transfer, end}, is_derived);
      transfer = end;
      if (std::ssize(chain_.writes) > limit_ || trace->truncated) {
        chain_.add_gap(fan_out_gap(step));
        derived_cells_.clear();
        return;
      }
    }
  }

  /// A step's reads see the cells as they were at its start, so mark them before the writes.
  void cross_step(const Trace& trace, int barriers, std::span<const Transfer> transfers,
                  std::vector<bool>& is_derived) {
    for (std::size_t at = 0; at < trace.accesses.size(); ++at) {
      const Access& access = trace.accesses[at];
      if (access.barriers == barriers && access.reads())
        is_derived[at] = derived_cells_.contains(cell_of(access));
    }
    for (const Transfer& transfer : transfers) {
      const Access& access = trace.accesses[transfer.write];
      Transfer own = {transfer.write, transfer.copied, {}};
      std::ranges::copy_if(transfer.sources, std::back_inserter(own.sources),
                           [&](int at) { return is_derived[at]; });
      if (!own.sources.empty()) {
        derived_cells_.insert(cell_of(access));
        chain_.writes.push_back(describe(timeline_, trace, own));
      } else if (!access.accumulates()) {
        derived_cells_.erase(cell_of(access));
      }
    }
  }

  Tracer& tracer_;
  const Timeline& timeline_;
  int step_;
  int limit_;
  std::set<CellId> derived_cells_;
  Chain chain_;
};

}  // namespace

Chain trace_forward(Tracer& tracer, int step, CellId cell, int limit) {
  if (tracer.source().run_info().can.data_flow)
    return trace_observed_forward(tracer, step, cell, limit);
  return ForwardTracer(tracer, step, cell, limit).walk();
}

}  // namespace warpwalk
