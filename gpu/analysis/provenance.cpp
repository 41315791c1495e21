// Walks the stages backwards, with the set of cells whose last writes are still to be found.
#include "gpu/analysis/provenance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "gpu/analysis/observed.hpp"

namespace warpwalk {
namespace {

class BackwardTracer {
 public:
  BackwardTracer(Tracer& tracer, int step, CellId cell, int limit)
      : tracer_(tracer),
        timeline_(tracer.source().timeline()),
        step_(step),
        limit_(limit),
        target_(cell),
        wanted_{cell} {}

  Provenance walk(bool to_input) {
    const int last = timeline_.stage_index(step_);
    for (int stage = last; stage >= 0 && !result_.has_more; --stage) {
      tracer_.source().progress().report("Tracing back", 1 - (stage + 1.0) / (last + 1));
      cross_launch(stage);
      cross_changes(stage);
      result_.has_more =
          !to_input && stage > 0 && !result_.chain.writes.empty() && !wanted_.empty();
    }
    if (!result_.has_more) result_.inputs.assign(wanted_.begin(), wanted_.end());
    std::ranges::stable_sort(result_.chain.writes, std::greater{}, &Write::step);
    return std::move(result_);
  }

 private:
  /// A cell whose value is needed: as `reader` saw it, or at the end of the stage if that is null.
  struct NeededCell {
    CellId cell;
    const Access* reader;
  };

  void cross_launch(int index) {
    const Stage& stage = timeline_.stages[index];
    std::vector<NeededCell> needed_cells;
    std::vector<KeyRange> cells;
    for (const CellId cell : wanted_) {
      if (!stage.may_write(cell)) continue;
      needed_cells.push_back({cell, nullptr});
      cells.push_back(cell_range(cell.buffer, cell.index, 1));
    }
    if (stage.may_write(target_.buffer))
      cells.push_back(cell_range(target_.buffer, target_.index, 1));
    if (cells.empty()) return;
    for (const NeededCell& needed : needed_cells) wanted_.erase(needed.cell);

    trace_ = tracer_.of_cells(index, std::move(cells), Tracer::Interest::writes);
    if (trace_ == nullptr) {
      if (!needed_cells.empty()) result_.chain.add_gap(untraced_gap(stage));
      return;
    }
    if (trace_->truncated) note_fan_out(stage.first_step);
    index_writes(step_ - stage.first_step);
    const std::vector<const Transfer*>& to_target = writes_[target_];
    for (auto write = to_target.rbegin(); write != to_target.rend(); ++write) {
      if (std::ssize(result_.history) < limit_)
        result_.history.push_back(describe(timeline_, *trace_, **write));
    }
    followed_.clear();
    for (std::size_t next = 0; next < needed_cells.size(); ++next)
      resolve(needed_cells[next], needed_cells);
  }

  void index_writes(int last_barriers) {
    writes_.clear();
    for (const Transfer& transfer : trace_->transfers) {
      const Access& write = trace_->accesses[transfer.write];
      if (write.barriers <= last_barriers) writes_[cell_of(write)].push_back(&transfer);
    }
  }

  /// Whether anything in the launch orders `write` before `read`.
  static bool precedes(const Access& write, const Access& read) {
    if (write.block != read.block) return false;
    if (write.thread == read.thread) return &write < &read;
    if (write.barriers != read.barriers) return write.barriers < read.barriers;
    return write.thread / warp_size == read.thread / warp_size &&
           write.warp_syncs < read.warp_syncs;
  }

  bool is_visible(const Access& write, const Access* reader) const {
    if (reader == nullptr || precedes(write, *reader)) return true;
    // Between the blocks of an unordered launch, only the value shows which write a read saw.
    return timeline_.stages[trace_->stage].unordered && write.block != reader->block &&
           std::memcmp(write.value, reader->value, sizeof write.value) == 0;
  }

  /// `needed` is passed by value, because it is an element of `more`, which grows.
  void resolve(NeededCell needed, std::vector<NeededCell>& more) {
    const std::vector<const Transfer*>& writes = writes_[needed.cell];
    const Transfer* extreme = nullptr;
    bool replaced = false;
    for (auto at = writes.rbegin(); at != writes.rend() && !replaced; ++at) {
      const Access& write = trace_->accesses[(*at)->write];
      if (!is_visible(write, needed.reader)) continue;
      replaced = !write.accumulates();
      if (!write.competes()) {
        follow(**at, more);
      } else if (extreme == nullptr || is_more_extreme(write, trace_->accesses[extreme->write])) {
        extreme = *at;
      }
    }
    if (extreme != nullptr) follow(*extreme, more);
    if (!replaced && !timeline_.buffers[needed.cell.buffer].shared) wanted_.insert(needed.cell);
  }

  bool is_more_extreme(const Access& write, const Access& best) const {
    const Field& field = timeline_.buffers[write.buffer].type.fields[0];
    const double offered = value_of(timeline_, write).number(field);
    const double held = value_of(timeline_, best).number(field);
    return write.kind == AccessKind::atomic_min ? offered < held : offered > held;
  }

  void follow(const Transfer& transfer, std::vector<NeededCell>& more) {
    if (!followed_.insert(&transfer).second) return;
    if (std::ssize(result_.chain.writes) >= limit_) {
      note_fan_out(timeline_.stages[trace_->stage].first_step +
                   trace_->accesses[transfer.write].barriers);
      return;
    }
    result_.chain.writes.push_back(describe(timeline_, *trace_, transfer));
    for (const int source : transfer.sources) {
      more.push_back({cell_of(trace_->accesses[source]), &trace_->accesses[source]});
    }
  }

  void note_fan_out(int step) {
    if (!std::exchange(fanned_out_, true)) result_.chain.add_gap(fan_out_gap(step));
  }

  /// Undoes the stage's buffer swaps, and drops the cells that did not exist before the stage.
  void cross_changes(int index) {
    const auto earlier = [&](CellId cell) {
      if (cell.buffer < 0) return cell;
      cell.buffer = timeline_.stages[index].name_before(cell.buffer);
      return cell.index < timeline_.content(index, cell.buffer).length ? cell : CellId{};
    };
    target_ = earlier(target_);
    if (timeline_.stages[index].changes.empty()) return;
    std::set<CellId> kept;
    for (const CellId cell : wanted_) kept.insert(earlier(cell));
    kept.erase(CellId{});
    wanted_ = std::move(kept);
  }

  Tracer& tracer_;
  const Timeline& timeline_;
  int step_;
  int limit_;
  CellId target_;
  std::set<CellId> wanted_;
  Provenance result_;
  bool fanned_out_ = false;

  std::shared_ptr<const Trace> trace_;
  std::map<CellId, std::vector<const Transfer*>> writes_;
  std::set<const Transfer*> followed_;
};

}  // namespace

void Chain::add_gap(const std::string& sentence) {
  constexpr std::size_t most_gaps = 2;
  if (gaps.size() < most_gaps) gaps.push_back(sentence);
}

std::string untraced_gap(const Stage& stage) {
  if (stage.tracing == Stage::Tracing::not_saved)
    return "A recording stores the buffers at each step, but not which threads wrote them.";
  return fmt::format("The chain stops at step {}, {}: {}, which is not traced.", stage.first_step,
                     stage.name,
                     !stage.refusal.empty()                    ? "a launch that failed"
                     : stage.tracing == Stage::Tracing::no_ptx ? "a kernel with no PTX"
                     : stage.is_instrumented() ? "a large launch that depends on thread order"
                     : stage.is_kernel()       ? "a tuned kernel"
                     : stage.kind == Stage::Kind::library ? "a library step"
                     : stage.kind == Stage::Kind::copy    ? "a copy"
                     : stage.kind == Stage::Kind::set     ? "a fill"
                                                          : "work outside a kernel");
}

std::string fan_out_gap(int step) {
  return fmt::format("At step {} the chain has too many branches to show.", step);
}

Write describe(const Timeline& timeline, const Trace& trace, const Transfer& transfer) {
  const int first_step = timeline.stages[trace.stage].first_step;
  const auto read_at = [&](int at) {
    const Access& read = trace.accesses[at];
    return Read{first_step + read.barriers, cell_of(read), value_of(timeline, read), read.place};
  };
  const Access& access = trace.accesses[transfer.write];
  Write write{first_step + access.barriers,
              cell_of(access),
              value_of(timeline, access),
              access.place,
              access.block,
              access.thread,
              access.kind,
              transfer.copied,
              {},
              {}};
  for (const int source : transfer.sources) write.sources.push_back(read_at(source));

  constexpr int most_looked_back = 16;
  for (int at = std::max(transfer.write - most_looked_back, 0); at < transfer.write; ++at) {
    const Access& other = trace.accesses[at];
    if (other.reads() && other.block == access.block && other.thread == access.thread &&
        other.barriers == access.barriers && timeline.buffers[other.buffer].role != Role::tags &&
        std::ranges::count(write.sources, cell_of(other), &Read::cell) == 0) {
      write.also_read.push_back(read_at(at));
    }
  }
  return write;
}

Provenance trace_back(Tracer& tracer, int step, CellId cell, int limit, bool to_input) {
  if (tracer.source().run_info().can.data_flow)
    return trace_observed_back(tracer, step, cell, limit, to_input);
  return BackwardTracer(tracer, step, cell, limit).walk(to_input);
}

}  // namespace warpwalk
