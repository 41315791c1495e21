// Builds the flow view's rows, a step at a time.
#include "app/worker/queries/flow.hpp"

#include <algorithm>
#include <cmath>

#include "app/worker/queries/warp.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t most_rows_in_step = 3;
constexpr std::size_t most_wires_in_row = 1200;

class FlowBuilder {
 public:
  FlowBuilder(QueryContext& context, const FlowQuery& query)
      : context_(context), timeline_(context.timeline()), query_(query) {}

  FlowQuery::Answer build() {
    flow_.columns = context_.alignment.columns();
    const int last = std::min(query_.last_step, timeline_.steps());
    for (int step = std::min(query_.first_step, last); step <= last; ++step) {
      context_.source().progress().report(
          "Tracing", (step - query_.first_step) / (last + 1.0 - query_.first_step));
      if (step > 0) {
        add_step(step);
        continue;
      }
      for (int buffer = 0; buffer < std::ssize(timeline_.initial); ++buffer) {
        if (is_wanted(buffer) && flow_.rows.size() < most_rows_in_step) add_row(0, buffer, {});
      }
    }
    if (flow_.rows.empty()) add_row(0, timeline_.primary, {});
    return std::move(flow_);
  }

 private:
  bool is_wanted(int buffer) const {
    return (timeline_.buffers[buffer].role == Role::tags) == query_.tags;
  }

  /// The first cell in view, and how many there are.
  std::pair<int, int> in_view(int step, int buffer) const {
    const double cells = flow_.columns / context_.alignment.pitch(step, buffer);
    const int first = static_cast<int>(query_.zoom.begin * cells);
    const int end = std::min(static_cast<int>(std::ceil(query_.zoom.end() * cells)),
                             timeline_.length(step, buffer));
    return {first, std::clamp(end - first, 0, FlowQuery::most_cells_in_row)};
  }

  void enter_stage(int step) {
    const Stage& stage = timeline_.stage_of(step);
    stage_ = &stage;
    std::map<CellId, int> renamed;
    for (const auto& [cell, row] : latest_) {
      if (!timeline_.buffers[cell.buffer].shared)
        renamed[{stage.name_after(cell.buffer), cell.index}] = row;
    }
    latest_ = std::move(renamed);

    std::vector<KeyRange> cells;
    for (const BufferUse& use : stage.uses) {
      if (!stage.may_write(use.buffer) || !is_wanted(use.buffer)) continue;
      const auto [first, count] = in_view(stage.first_step, use.buffer);
      cells.push_back(cell_range(use.buffer, first, count));
    }
    trace_ = context_.tracer().of_cells(timeline_.stage_index(step), std::move(cells),
                                        Tracer::Interest::touches);
  }

  bool is_at_line(int step) const { return context_.line && step == context_.step; }

  void add_step(int step) {
    if (stage_ != &timeline_.stage_of(step)) enter_stage(step);
    std::vector<int> buffers;
    std::map<int, std::vector<const Transfer*>> writes;
    const std::set<CellId> done = is_at_line(step) ? written_by_line(context_) : std::set<CellId>();
    for (const Transfer& transfer :
         trace_ != nullptr ? std::span(trace_->transfers) : std::span<const Transfer>()) {
      const Access& write = trace_->accesses[transfer.write];
      if (write.barriers != timeline_.barriers_before(step) || !is_wanted(write.buffer)) continue;
      if (!writes.contains(write.buffer)) buffers.push_back(write.buffer);
      std::vector<const Transfer*>& of_buffer = writes[write.buffer];
      if (!is_at_line(step) || done.contains(cell_of(write))) of_buffer.push_back(&transfer);
    }
    // Shared memory is gone once its launch has ended.
    std::erase_if(buffers,
                  [&](int buffer) { return timeline_.length(step, buffer) == Content::absent; });
    for (const BufferUse& use : stage_->uses) {
      if (stage_->kind >= Stage::Kind::copy && stage_->may_write(use.buffer))
        buffers.push_back(use.buffer);
    }
    // A copy to the host writes no buffer, and shows the one that it reads.
    if (buffers.empty() && stage_->kind == Stage::Kind::copy && !stage_->uses.empty())
      buffers.push_back(stage_->uses.front().buffer);
    if (buffers.empty()) buffers.push_back(main_buffer(timeline_, step, query_.tags));
    buffers.resize(std::min(buffers.size(), most_rows_in_step));
    for (const int buffer : buffers) add_row(step, buffer, writes[buffer]);
  }

  void add_row(int step, int buffer, const std::vector<const Transfer*>& writes) {
    const auto [first, count] = in_view(step, buffer);
    const Position at = is_at_line(step) ? context_.position() : Position(step);
    FlowRow row{.step = step,
                .cells = {buffer, first, context_.source().read(at, buffer, first, count)},
                .length = timeline_.length(step, buffer),
                .pitch = context_.alignment.pitch(step, buffer),
                .traced = step == 0 || trace_ != nullptr || !stage_->does_work() ||
                          stage_->kind >= Stage::Kind::copy || !context_.run_info().can.trace};
    row.drawn.assign(row.cells.values.size(), false);
    bool in_place = true;
    for (const Transfer* transfer : writes) {
      in_place = in_place && transfer->copied &&
                 trace_->accesses[transfer->sources.front()].buffer == buffer;
      add_wires(row, *transfer, std::max<std::size_t>(most_wires_in_row / writes.size(), 1));
    }
    if (in_place) carry_the_rest(row);
    if (!flow_.rows.empty() && flow_.rows.back().step != step) echo_sources(row);
    if (step > 0 && trace_ != nullptr)
      row.touches = touches_of(*trace_, timeline_.barriers_before(step), row.cells);
    if (is_at_line(step)) row.touches = touches_at_line(context_, row.cells);
    if (!context_.run_info().can.trace) row.touches = changes_of(context_, step, row.cells);
    const BufferInfo& info = timeline_.buffers[buffer];
    for (int index = first; index < row.cells.end(); ++index) {
      if (!row.has(index)) continue;
      latest_[{buffer, index}] = static_cast<int>(flow_.rows.size());
      const double number = row.cells.at(index)->number(info.type.fields[0]);
      if (!std::isfinite(number) || info.is_unwritten(*row.cells.at(index))) continue;
      Interval& range = flow_.ranges.try_emplace(buffer, Interval{number, number}).first->second;
      range = {std::min(range.low, number), std::max(range.high, number)};
    }
    flow_.rows.push_back(std::move(row));
  }

  int row_of(CellId cell) const { return latest_.contains(cell) ? latest_.at(cell) : Wire::no_row; }

  /// Wires from a buffer that is not in the row above would seem to come from the one that is.
  void echo_sources(FlowRow& row) {
    if (const std::vector<int> inputs = aligned_inputs(row); inputs.size() > 1) {
      for (const int buffer : inputs) echo_buffer(row, buffer);
      return;
    }
    std::map<int, std::size_t> counts;
    for (const Wire& wire : row.wires) {
      const FlowRow& above = flow_.rows.back();
      const bool near = wire.from_row != Wire::no_row &&
                        flow_.rows[wire.from_row].cells.buffer == above.cells.buffer;
      if (!near && !wire.carried) ++counts[wire.from.buffer];
    }
    const auto most =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    if (most == counts.end() || most->second * 2 < row.wires.size() || most->second < 4) return;
    echo_buffer(row, most->first);
  }

  /// The other global buffers that flow into the row, if their cells all stand in the same columns.
  std::vector<int> aligned_inputs(const FlowRow& row) const {
    std::set<int> buffers;
    std::set<double> pitches;
    for (const Wire& wire : row.wires) {
      const int buffer = wire.from.buffer;
      if (wire.decides || buffer == row.cells.buffer || timeline_.buffers[buffer].shared) continue;
      if (buffers.insert(buffer).second) pitches.insert(context_.alignment.pitch(row.step, buffer));
    }
    if (pitches.size() > 1 || buffers.size() > most_rows_in_step) return {};
    return {buffers.begin(), buffers.end()};
  }

  void echo_buffer(FlowRow& row, int buffer) {
    const auto [first, count] =
        in_view(std::max(row.step - (timeline_.buffers[buffer].shared ? 1 : 0), 0), buffer);
    FlowRow echo{.step = row.step,
                 .cells = {buffer, first, std::vector<Value>(count)},
                 .pitch = context_.alignment.pitch(row.step, buffer),
                 .is_echo = true,
                 .drawn = std::vector<bool>(count)};
    for (Wire& wire : row.wires) {
      if (wire.from.buffer != buffer || echo.cells.at(wire.from.index) == nullptr) continue;
      if (!echo.has(wire.from.index))
        echo.wires.push_back(
            {wire.from_row, wire.from, wire.from_column, wire.value, wire.from.index, true, true});
      echo.cells.values[wire.from.index - first] = wire.value;
      echo.drawn[wire.from.index - first] = true;
      wire.from_row = static_cast<int>(flow_.rows.size());
    }
    if (!echo.wires.empty()) flow_.rows.push_back(std::move(echo));
  }

  /// Of more than `most` sources, the latest are kept.
  void add_wires(FlowRow& row, const Transfer& transfer, std::size_t most) const {
    const int to = trace_->accesses[transfer.write].cell;
    if (row.cells.at(to) == nullptr) return;
    row.drawn[to - row.cells.first] = true;
    const bool decides = transfer.sources.empty();
    const std::span sources(decides ? transfer.deciders : transfer.sources);
    for (const int source : sources.last(std::min(sources.size(), most))) {
      const Access& read = trace_->accesses[source];
      if (row.wires.size() == most_wires_in_row || (!query_.tags && !is_wanted(read.buffer)))
        continue;
      row.wires.push_back({row_of(cell_of(read)), cell_of(read),
                           (read.cell + 0.5) * context_.alignment.pitch(row.step, read.buffer),
                           value_of(timeline_, read), to, transfer.copied, false, transfer.added,
                           decides});
    }
  }

  /// Where values only change places, those that stay are part of the picture too.
  void carry_the_rest(FlowRow& row) const {
    for (int index = row.cells.first; index < row.cells.end(); ++index) {
      if (row.has(index)) continue;
      row.drawn[index - row.cells.first] = true;
      const CellId cell{row.cells.buffer, index};
      if (!row.traced || !context_.run_info().can.trace || row_of(cell) == Wire::no_row) continue;
      row.wires.push_back(
          {row_of(cell), cell, (index + 0.5) * row.pitch, *row.cells.at(index), index, true, true});
    }
  }

  QueryContext& context_;
  const Timeline& timeline_;
  const FlowQuery& query_;
  FlowQuery::Answer flow_;
  const Stage* stage_ = nullptr;
  std::shared_ptr<const Trace> trace_;
  std::map<CellId, int> latest_;
};

}  // namespace

FlowQuery::Answer FlowQuery::answer(QueryContext& context) const {
  return FlowBuilder(context, *this).build();
}

}  // namespace warpwalk
