// Walks the stages forwards, with the set of bytes that hold a value or a result derived from it.
#include <algorithm>
#include <bit>
#include <climits>
#include <numeric>
#include <utility>

#include "gpu/analysis/library_steps.hpp"

namespace warpwalk {
namespace {

/// Goes through one trace in the order of its execution.
class DerivedBytes {
 public:
  DerivedBytes(const Timeline& timeline, const Trace& trace, RangeSet bytes)
      : keys_(timeline),
        trace_(trace),
        flow_(*trace.flow),
        bytes_(std::move(bytes)),
        derived_(trace.accesses.size()) {}

  /// The accesses before `first_barrier` had happened when the bytes were chosen.
  void follow(int first_barrier) {
    std::vector<int> order(trace_.accesses.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](int a, int b) { return flow_.precedes(a, b); });
    for (const int index : order) {
      const Access& access = trace_.accesses[index];
      if (access.barriers < first_barrier) continue;
      if (access.reads()) derived_[index] = keys_.mask_in(bytes_, access);
      if (access.writes()) follow_write(index);
    }
  }

  const RangeSet& bytes() const { return bytes_; }
  /// Those with a derived source, oldest first.
  const std::vector<int>& writes() const { return writes_; }
  bool is_derived(int read) const { return derived_[read] != 0; }

 private:
  /// The reads of a set and of all before it have happened by the time that a write has it.
  bool has_derived_read(ReadSet set) {
    for (auto next = static_cast<ReadSet>(is_derived_set_.size()); next <= set; ++next) {
      const ReadSets::Node& node = flow_.sets[next];
      is_derived_set_.push_back(
          node.is_read() ? node.first >= 0 && (derived_[node.first] & node.read().bytes) != 0
                         : is_derived_set_[node.first] || is_derived_set_[node.second]);
    }
    return is_derived_set_[set];
  }

  void follow_write(int write) {
    const Access& access = trace_.accesses[write];
    ByteMask derived = 0;
    for (const WritePart& part : flow_.parts_of(write)) {
      if (part.effect == WritePart::Effect::replaces) bytes_.remove(keys_.of(access));
      if (!part.is_verbatim) {
        if (has_derived_read(part.sources)) derived |= part.bytes;
        continue;
      }
      const ReadBytes source = flow_.sets[part.sources].read();
      derived |= (derived_[source.read] & source.bytes) >> std::countr_zero(source.bytes)
                                                               << std::countr_zero(part.bytes);
    }
    if (derived == 0) return;
    keys_.add(bytes_, access, derived);
    writes_.push_back(write);
  }

  ByteKeys keys_;
  const Trace& trace_;
  const DataFlow& flow_;
  RangeSet bytes_;
  std::vector<ByteMask> derived_;  ///< By read.
  std::vector<bool> is_derived_set_ = {false, false};
  std::vector<int> writes_;
};

class ObservedForwardWalk {
 public:
  ObservedForwardWalk(Tracer& tracer, int step, CellId cell, int limit)
      : tracer_(tracer),
        timeline_(tracer.source().timeline()),
        keys_(timeline_),
        step_(step),
        limit_(limit),
        derived_(keys_.of_fields(cell)) {}

  Chain walk() {
    const int stages = static_cast<int>(timeline_.stages.size());
    const int first = timeline_.stage_index(step_) + (timeline_.ends_at_barrier(step_) ? 0 : 1);
    for (int index = first; index < stages && !derived_.empty(); ++index) {
      tracer_.source().progress().report("Following the value",
                                         1.0 * (index - first) / (stages - first));
      const Stage& stage = timeline_.stages[index];
      if (stage.first_step > step_) {
        for (const Change& change : stage.changes) keys_.apply(change, derived_);
      }
      if (!stage.refusal.empty()) continue;
      if (is_known_library_step(stage)) {
        cross_library(stage);
      } else if (stage.is_kernel() || stage.copies.empty()) {
        cross_work(index);
      } else {
        cross_copies(stage);
      }
    }
    return std::move(chain_);
  }

 private:
  void add_write(Write write) {
    if (std::ssize(chain_.writes) < limit_) {
      chain_.writes.push_back(std::move(write));
    } else {
      stop(write.step);
    }
  }

  void stop(int step) {
    if (!std::exchange(has_stopped_, true)) chain_.add_gap(fan_out_gap(step));
    derived_ = {};
  }

  void cross_library(const Stage& stage) {
    LibraryCrossing crossing =
        cross_library_forward(tracer_.source(), stage, derived_, std::int64_t{10} * limit_);
    derived_ = std::move(crossing.bytes);
    for (Write& write : crossing.writes) add_write(std::move(write));
    if (crossing.is_cut_short) stop(stage.first_step);
  }

  void cross_copies(const Stage& stage) {
    const std::vector<ByteKeys::Move> moves = ByteKeys::moves_from(stage, derived_);
    for (const ByteKeys::Move& move : ByteKeys::moves_to(stage, derived_)) derived_.remove(move.to);
    for (const ByteKeys::Move& move : moves) {
      if (has_stopped_) return;
      derived_.add(move.to);
      for (Write& write : describe_copy(tracer_.source(), stage, move, limit_ + 1))
        add_write(std::move(write));
    }
  }

  void cross_work(int index) {
    const Stage& stage = timeline_.stages[index];
    RangeSet cells;
    for (const BufferUse& use : stage.uses) {
      for (const KeyRange bytes : derived_.within(ByteKeys::of_buffer(use.buffer)))
        cells.add(keys_.cell_keys_of(bytes));
    }
    if (cells.empty()) return;
    for (;;) {
      const auto trace = tracer_.of_cells(index, cells.ranges(), Tracer::Interest::spread);
      if (trace == nullptr || !trace->flow->failure.empty()) {
        chain_.add_gap(untraced_gap(stage, trace.get()));
        break;
      }
      DerivedBytes derived(timeline_, *trace, derived_);
      derived.follow(step_ + 1 - stage.first_step);
      if (add_buffers_of_other_blocks(*trace, derived, cells)) continue;
      derived_ = derived.bytes();
      add_writes(*trace, derived);
      return forget(stage, [](const BufferUse& use) { return use.shared; });
    }
    forget(stage, [&](const BufferUse& use) { return stage.may_write(use.buffer); });
  }

  /// Where blocks communicate, one that is not in the trace may read what was derived. Returns
  /// whether there are more cells to trace.
  bool add_buffers_of_other_blocks(const Trace& trace, const DerivedBytes& derived,
                                   RangeSet& cells) const {
    if (trace.whole || trace.truncated || !trace.flow->communicates) return false;
    const std::int64_t before = cells.count();
    for (const int write : derived.writes()) {
      const int buffer = trace.accesses[write].buffer;
      if (!timeline_.buffers[buffer].shared) cells.add(cell_range(buffer, 0, INT_MAX));
    }
    return cells.count() != before;
  }

  void add_writes(const Trace& trace, const DerivedBytes& derived) {
    WriteDescriber describer(timeline_, trace);
    for (const int write : derived.writes()) {
      if (has_stopped_) return;
      add_write(describer.describe(write, [&](int read) { return derived.is_derived(read); }));
    }
    if (trace.truncated) stop(timeline_.stages[trace.stage].first_step);
  }

  template <class Predicate>
  void forget(const Stage& stage, Predicate is_lost) {
    for (const BufferUse& use : stage.uses) {
      if (is_lost(use)) derived_.remove(ByteKeys::of_buffer(use.buffer));
    }
  }

  Tracer& tracer_;
  const Timeline& timeline_;
  ByteKeys keys_;
  int step_;
  int limit_;
  RangeSet derived_;
  Chain chain_;
  bool has_stopped_ = false;
};

}  // namespace

Chain trace_forward(Tracer& tracer, int step, CellId cell, int limit) {
  return ObservedForwardWalk(tracer, step, cell, limit).walk();
}

}  // namespace warpwalk
