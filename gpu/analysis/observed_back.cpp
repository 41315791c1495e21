// Walks the stages backwards, with the set of bytes whose last writes are still to be found.
#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <iterator>
#include <set>
#include <utility>

#include "gpu/analysis/launch_crossing.hpp"
#include "gpu/analysis/library_steps.hpp"

namespace warpwalk {
namespace {

/// In a sort, every key decides the place of every other. These bound the search for them.
constexpr std::int64_t most_deciding_cells = 1 << 14;
constexpr std::int64_t most_deciding_threads = 1 << 16;
/// In all the launches together that are too large to be traced whole.
constexpr std::int64_t most_deciding_accesses = 1 << 15;

int first_step_of(const Timeline& timeline, int buffer) {
  const bool is_there = timeline.content(0, buffer).length != Content::absent;
  if (is_there || buffer >= std::ssize(timeline.later_contents) ||
      timeline.later_contents[buffer].empty())
    return 0;
  return timeline.stages[timeline.later_contents[buffer].front().first - 1].last_step();
}

class ObservedBackwardWalk {
 public:
  /// With `follows_deciders`, its `inputs` are all the cells that have any influence, and it
  /// describes no writes.
  ObservedBackwardWalk(Tracer& tracer, int step, CellId cell, int limit, bool follows_deciders)
      : tracer_(tracer),
        source_(tracer.source()),
        timeline_(source_.timeline()),
        keys_(timeline_),
        step_(step),
        target_(cell),
        writes_left_(limit),
        reads_left_(100'000 + std::int64_t{10} * limit),
        history_limit_(limit),
        follows_deciders_(follows_deciders),
        wanted_(keys_.of_fields(cell)) {}

  bool has_deciders() const { return has_deciders_; }

  Provenance walk(bool to_input) {
    const int last = step_ > 0 ? timeline_.stage_index(step_) : -1;
    for (int index = last; index >= 0 && !made_.has_more; --index) {
      source_.progress().report("Tracing back", 1 - (index + 1.0) / (last + 1));
      const Stage& stage = timeline_.stages[index];
      if (is_known_library_step(stage)) {
        cross_library(stage);
      } else if (stage.is_kernel() || stage.copies.empty()) {
        cross_work(index);
      } else {
        cross_copies(stage);
      }
      undo_changes(index);
      if (to_input || !has_found_write_) continue;
      if (wanted_.empty()) break;
      made_.has_more = is_written_by_a_launch_before(index);
    }
    if (!made_.has_more) settle_first_values();
    made_.inputs = cells_in(inputs_);
    made_.unwritten = cells_in(unwritten_);
    made_.input_steps.assign(input_steps_.begin(), input_steps_.end());
    made_.fill_steps.assign(fill_steps_.begin(), fill_steps_.end());
    return std::move(made_);
  }

 private:
  bool is_written_by_a_launch_before(int index) const {
    return std::any_of(
        timeline_.stages.begin(), timeline_.stages.begin() + index, [&](const Stage& stage) {
          return (stage.is_kernel() && !wanted_in(stage).empty()) ||
                 std::ranges::count(stage.changes, Change::Kind::swap, &Change::kind) > 0;
        });
  }

  /// Undoes the stage's swaps. What did not exist before its resizes was never written.
  void undo_changes(int index) {
    const std::vector<Change>& changes = timeline_.stages[index].changes;
    std::vector<Change> undone(changes.rbegin(), changes.rend());
    for (const Change& change : changes) {
      for (const int buffer :
           {change.buffer, change.kind == Change::Kind::swap ? change.operand : change.buffer})
        undone.push_back({Change::Kind::resize, buffer, timeline_.content(index, buffer).length});
    }
    for (const Change& change : undone) {
      for (const KeyRange range : keys_.apply(change, wanted_).ranges()) unwritten_.add(range);
      RangeSet target({keys_.of(target_)});
      has_target_ = keys_.apply(change, target).empty() && has_target_;
      if (!target.empty()) target_ = keys_.cell_at(target.ranges().front().begin);
    }
  }

  void cross_library(const Stage& stage) {
    if (needs_history()) {
      const RangeSet target({keys_.of(target_)});
      for (Write& write : cross_library_back(source_, stage, target, reads_left_).writes)
        made_.history.push_back(std::move(write));
    }
    LibraryCrossing crossing =
        cross_library_back(source_, stage, wanted_, follows_deciders_ ? 0 : reads_left_);
    wanted_ = std::move(crossing.bytes);
    has_deciders_ = has_deciders_ || !crossing.deciders.empty();
    has_found_write_ = has_found_write_ || !crossing.writes.empty();
    if (follows_deciders_) {
      for (const KeyRange range : crossing.deciders.ranges()) wanted_.add(range);
      return;
    }
    for (Write& write : crossing.writes) add_write(std::move(write));
    if (crossing.is_cut_short) note_fan_out(stage.first_step);
  }

  std::vector<CellId> cells_in(const RangeSet& bytes) const {
    std::vector<CellId> cells;
    for (const KeyRange range : bytes.ranges())
      std::ranges::copy(keys_.cells_of(range), std::back_inserter(cells));
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
    return cells;
  }

  /// What nothing wrote is an input if the buffer began with a value there.
  void settle_first_values() {
    for (const CellId cell : cells_in(wanted_)) {
      const BufferInfo& info = timeline_.buffers[cell.buffer];
      const auto has_value = [&] {
        const std::vector<Value> first =
            source_.read(first_step_of(timeline_, cell.buffer), cell.buffer, cell.index, 1);
        return !first.empty() && !first.front().is_unwritten();
      };
      const bool is_input = !info.shared && (info.input || has_value());
      (is_input ? inputs_ : unwritten_).add(keys_.of(cell));
      if (is_input) input_steps_.insert(0);
    }
  }

  void cross_copies(const Stage& stage) {
    for (const ByteKeys::Move& move : ByteKeys::moves_to(stage, RangeSet({keys_.of(target_)}))) {
      if (move.from.end == 0 || !needs_history()) continue;
      std::ranges::move(describe_copy(source_, stage, move, 1), std::back_inserter(made_.history));
    }
    const std::vector<ByteKeys::Move> moves = ByteKeys::moves_to(stage, wanted_);
    for (const ByteKeys::Move& move : moves) wanted_.remove(move.to);
    for (const ByteKeys::Move& move : moves) {
      if (stage.kind == Stage::Kind::set) {
        fill_steps_.insert(stage.first_step);
      } else if (move.from.end == 0) {
        inputs_.add(move.to);
        input_steps_.insert(stage.first_step);
      } else {
        wanted_.add(move.from);
        if (follows_deciders_) continue;
        for (Write& write : describe_copy(source_, stage, move, writes_left_ + 1))
          add_write(std::move(write));
      }
    }
  }

  bool needs_history() const {
    return !follows_deciders_ && has_target_ && std::ssize(made_.history) < history_limit_;
  }

  /// The wanted bytes that a stage may write.
  RangeSet wanted_in(const Stage& stage) const {
    RangeSet bytes;
    for (const BufferUse& use : stage.uses) {
      if (!stage.may_write(use.buffer) || use.length <= 0) continue;
      const KeyRange reach =
          use.shared ? ByteKeys::of_buffer(use.buffer)
                     : KeyRange{keys_.of(CellId{use.buffer, use.first}).begin,
                                keys_.of(CellId{use.buffer, use.first + use.length - 1}).end};
      for (const KeyRange range : wanted_.within(reach)) bytes.add(range);
    }
    return bytes;
  }

  void cross_work(int index) {
    const Stage& stage = timeline_.stages[index];
    const RangeSet bytes = wanted_in(stage);
    RangeSet cells;
    for (const KeyRange range : bytes.ranges()) {
      cells.add(keys_.cell_keys_of(range));
      wanted_.remove(range);
    }
    // A shared array belongs to one launch.
    const bool holds_target =
        !timeline_.buffers[target_.buffer].shared || step_ <= stage.last_step();
    const bool adds_history = needs_history() && holds_target && stage.may_write(target_);
    if (adds_history) cells.add(cell_range(target_.buffer, target_.index, 1));
    if (cells.empty()) return;
    if (stage.traceable() && is_too_wide(stage, cells)) return note_fan_out(stage.first_step);

    std::shared_ptr<const Trace> trace =
        tracer_.of_cells(index, cells.ranges(), Tracer::Interest::writes);
    if (trace == nullptr || !trace->flow->failure.empty()) {
      // A launch that CUDA refused has written nothing.
      if (!stage.refusal.empty()) {
        for (const KeyRange range : bytes.ranges()) wanted_.add(range);
      } else if (!bytes.empty()) {
        made_.chain.add_gap(untraced_gap(stage, trace.get()));
      }
      return;
    }
    const Crossing crossing = cross_completely(
        trace, {std::min(step_, stage.last_step()), bytes, writes_left_, follows_deciders_}, cells);
    if (!trace->whole) traced_accesses_ += std::ssize(trace->accesses);
    if (adds_history) add_history(*trace);
    if (!bytes.empty()) add_crossing(*trace, crossing);
  }

  /// Whether following these cells would take long, and end at a limit anyway.
  bool is_too_wide(const Stage& stage, const RangeSet& cells) const {
    if (!follows_deciders_)
      return stage.threads() > most_deciding_threads &&
             cells.count() > std::max(writes_left_, 4096);
    const std::int64_t threads =
        std::min(stage.threads(), std::ssize(cells.ranges()) * stage.block.count());
    return cells.count() > most_deciding_cells || threads > most_deciding_threads ||
           traced_accesses_ > most_deciding_accesses;
  }

  /// Replaces the trace by one of more blocks, for as long as it turns out to lack some.
  Crossing cross_completely(std::shared_ptr<const Trace>& trace, const CrossingQuestion& question,
                            RangeSet cells) {
    const Stage& stage = timeline_.stages[trace->stage];
    for (;;) {
      Crossing crossing = cross_launch(source_, *trace, question);
      const std::int64_t before = cells.count();
      // Each block of a scan reads the one before, so all writers of such a buffer are taken at
      // once.
      for (const int buffer : crossing.incomplete_buffers)
        cells.add(cell_range(buffer, 0, INT_MAX));
      const bool missed_a_write = crossing.disagreement && !crossing.disagreement->is_rounding &&
                                  !trace->flow->is_exhaustive;
      if ((cells.count() == before && !missed_a_write) || trace->truncated ||
          (follows_deciders_ && stage.threads() > most_deciding_threads))
        return crossing;
      auto wider = tracer_.of_cells(trace->stage, cells.ranges(), Tracer::Interest::all_writes);
      if (wider == nullptr || (wider->truncated && !missed_a_write) ||
          !wider->flow->failure.empty())
        return crossing;
      trace = std::move(wider);
    }
  }

  void add_history(const Trace& trace) {
    const int barriers = step_ - timeline_.stages[trace.stage].first_step;
    const RangeSet fields = keys_.of_fields(target_);
    std::vector<int> writes;
    for (const Transfer& transfer : trace.transfers) {
      const Access& write = trace.accesses[transfer.write];
      if (cell_of(write) == target_ && write.barriers <= barriers &&
          keys_.mask_in(fields, write) != 0)
        writes.push_back(transfer.write);
    }
    std::ranges::sort(writes, [&](int a, int b) { return trace.flow->precedes(b, a); });
    WriteDescriber describer(timeline_, trace);
    for (const int write : writes) {
      if (!needs_history()) return;
      made_.history.push_back(describer.describe(write));
      // Each write of a running sum lists all the terms before it.
      history_reads_ += std::ssize(made_.history.back().sources);
      if (history_reads_ > reads_left_) history_limit_ = 0;
    }
  }

  void add_crossing(const Trace& trace, const Crossing& crossing) {
    const Stage& stage = timeline_.stages[trace.stage];
    for (const KeyRange range : crossing.before.ranges()) wanted_.add(range);
    for (const KeyRange range : crossing.unwritten.ranges()) unwritten_.add(range);
    has_deciders_ = has_deciders_ || crossing.has_deciders;
    has_found_write_ = has_found_write_ || !crossing.writes.empty();
    if (crossing.has_unknown) {
      made_.chain.add_gap(fmt::format(
          "In step {} it depends on memory that is in no buffer, such as the device heap.",
          stage.last_step()));
    }
    if (trace.truncated || crossing.is_cut_short || !crossing.incomplete_buffers.empty())
      note_fan_out(stage.first_step);
    if (follows_deciders_) {
      writes_left_ -= static_cast<int>(crossing.writes.size());
      return;
    }
    WriteDescriber describer(timeline_, trace);
    for (const int write : crossing.writes) {
      if (reads_left_ < 0) return note_fan_out(stage.first_step);
      add_write(describer.describe(write));
    }
    add_notes(trace, crossing);
  }

  void add_notes(const Trace& trace, const Crossing& crossing) {
    const int step = timeline_.stages[trace.stage].last_step();
    if (!trace.flow->is_exhaustive && !std::exchange(has_noted_search_, true)) {
      made_.chain.notes.emplace_back(
          "Only the blocks that it needs were interpreted, which is exact unless blocks race.");
    }
    if (!crossing.disagreement || trace.truncated || std::exchange(has_noted_difference_, true))
      return;
    const Crossing::Disagreement& found = *crossing.disagreement;
    const CellType& type = timeline_.buffers[found.cell.buffer].type;
    made_.chain.notes.push_back(fmt::format(
        "In step {} the interpreter leaves {} in {}, where the run left {}. {}", step,
        found.interpreted.text(type), source_.run_info().cell_name(step, found.cell),
        found.recorded.text(type),
        found.is_rounding
            ? "The GPU rounds differently."
            : "This explains the interpreter’s value: the threads may have run in another order."));
  }

  void add_write(Write write) {
    if (writes_left_ == 0) return note_fan_out(write.step);
    --writes_left_;
    reads_left_ -= std::ssize(write.sources);
    made_.chain.writes.push_back(std::move(write));
  }

  void note_fan_out(int step) {
    if (!std::exchange(has_fanned_out_, true)) made_.chain.add_gap(fan_out_gap(step));
  }

  Tracer& tracer_;
  RunSource& source_;
  const Timeline& timeline_;
  ByteKeys keys_;
  int step_;
  CellId target_;
  bool has_target_ = true;  ///< False before the stage that made its cell.
  int writes_left_;
  std::int64_t reads_left_;
  int history_limit_;
  std::int64_t history_reads_ = 0;
  std::int64_t traced_accesses_ = 0;
  bool follows_deciders_;

  RangeSet wanted_;
  RangeSet inputs_;
  RangeSet unwritten_;
  std::set<int> input_steps_;
  std::set<int> fill_steps_;
  Provenance made_;
  bool has_found_write_ = false;
  bool has_deciders_ = false;
  bool has_fanned_out_ = false;
  bool has_noted_search_ = false;
  bool has_noted_difference_ = false;
};

}  // namespace

Provenance trace_back(Tracer& tracer, int step, CellId cell, int limit, bool to_input) {
  ObservedBackwardWalk values(tracer, step, cell, limit, false);
  Provenance made = values.walk(to_input);
  if (!values.has_deciders() || made.has_more) return made;
  // Without all the inputs, the rest cannot be told from them.
  made.has_more_deciders = !made.chain.gaps.empty();
  if (made.has_more_deciders) return made;
  constexpr int most_deciding_writes = 1 << 20;
  const Provenance all =
      ObservedBackwardWalk(tracer, step, cell, most_deciding_writes, true).walk(to_input);
  std::ranges::set_difference(all.inputs, made.inputs, std::back_inserter(made.decided_by));
  made.has_more_deciders = all.has_more || !all.chain.gaps.empty();
  return made;
}

}  // namespace warpwalk
