// Follows the threads at the start of each group of cells, so that the cost does not grow with the
// size. A small launch is followed whole.
#include "app/worker/queries/pipeline_moves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/worker/queries/pipeline_plan.hpp"
#include "gpu/device/job.hpp"

namespace warpwalk {
namespace {

/// What `GatherScattered` fetches. It comes in one transfer, since each one waits for the device.
class ScatterSample {
 public:
  ScatterSample(Device& device, const BufferView& offsets, const BufferView& source,
                const BufferView& result, const std::vector<int>& cells)
      : count_(static_cast<int>(cells.size())), size_(source.info->type.size) {
    const Memory listed = Memory::holding(device, cells);
    const Memory gathered(device, cells.size() * (sizeof(int) + std::size_t{each} * size_));
    run_job_over(
        device, std::int64_t{count_} * each,
        GatherScattered{reinterpret_cast<const int*>(offsets.data), source.data, source.length,
                        result.data, result.length, size_, listed.data<int>(), count_,
                        gathered.data<int>(), gathered.data() + cells.size() * sizeof(int)});
    words_ = gathered.download<int>(gathered.bytes() / sizeof(int));
  }

  int offset(std::size_t at) const { return words_[at]; }
  const unsigned char* value(std::size_t at, int which) const {
    return reinterpret_cast<const unsigned char*>(words_.data() + count_) +
           (at * each + which) * size_;
  }

 private:
  static constexpr int each = GatherScattered::values_each;

  int count_;
  int size_;
  std::vector<int> words_;
};

class MoveFinder {
 public:
  MoveFinder(QueryContext& context, const PipelinePlan& plan, const MovesQuery& query)
      : context_(context),
        plan_(plan),
        stage_(context.timeline().stages[plan.last_stage]),
        source_(plan.rows[plan.source].buffer),
        target_(plan.rows.back().buffer),
        length_(context.length(source_)),
        visible_(cells_in_view(query.zoom, length_, length_)),
        lens_{std::clamp(query.lens.begin, 0, length_), std::clamp(query.lens.end, 0, length_)},
        group_(ribbon_group(visible_.count())),
        window_(cells_to_follow()) {}

  Moves find() {
    if (length_ == 0) return {};
    for (int begin = visible_.begin / group_ * group_; begin < visible_.end; begin += group_)
      windows_.push_back({begin, std::min(begin + window_, length_)});
    // Where the group after the last one starts is where the last ribbon ends.
    if (const int next = windows_.empty() ? length_ : windows_.back().begin + group_;
        window_ < group_ && next < length_)
      windows_.push_back({next, std::min(next + window_, length_)});
    Moves made{.group = group_};
    // A trace runs the whole launch again, so a large run tries the values first.
    const bool quick = context_.run_info().is_quick;
    made.evidence = !quick && from_values()  ? Moves::Evidence::values
                    : from_trace()           ? Moves::Evidence::trace
                    : quick && from_values() ? Moves::Evidence::values
                                             : Moves::Evidence::none;
    const auto place = [](const auto& move) { return std::pair(move.to, move.from); };
    if (!std::ranges::is_sorted(moves_, {}, place)) std::ranges::sort(moves_, {}, place);
    std::ranges::sort(in_lens_, {}, place);
    if (std::ssize(in_lens_) > lens_.count())
      in_lens_.erase(in_lens_.begin() + lens_.count(), in_lens_.end());
    made.in_lens = std::move(in_lens_);
    made.ribbons = ribbons();
    return made;
  }

 private:
  struct Move {
    int from;
    int to;
  };

  struct SampledMove : Move {
    const unsigned char* sent;
    const unsigned char* arrived;
  };

  /// Where few values may be kept it takes more cells to meet one. A thread that works in shared
  /// memory can make hundreds of accesses.
  int cells_to_follow() const {
    if (visible_.count() <= 4096) return group_;
    const bool may_be_sparse = context_.length(target_) < length_ / 3 && stage_.barriers.empty();
    return std::min(group_, may_be_sparse ? 256 : 64);
  }

  std::vector<KeyRange> wanted_cells() const {
    std::vector<KeyRange> cells = {{lens_.begin, lens_.end}};
    for (const CellRange window : windows_) cells.push_back({window.begin, window.end});
    return merged(std::move(cells));
  }

  bool from_trace() {
    if (!context_.run_info().can.trace || !stage_.traceable() || stage_.threads() == 0)
      return false;
    const std::int64_t each = (length_ + stage_.threads() - 1) / stage_.threads();
    std::vector<KeyRange> threads = wanted_cells();
    for (KeyRange& range : threads) range = {range.begin / each, (range.end + each - 1) / each};
    if (length_ <= 4096) threads = {{0, stage_.threads()}};
    const auto trace = context_.tracer().of_threads(plan_.last_stage, std::move(threads));
    if (trace == nullptr) return false;
    for (const Transfer& transfer : trace->transfers) {
      const Access& write = trace->accesses[transfer.write];
      if (write.buffer != target_) continue;
      const int from = origin_of(*trace, transfer);
      if (from >= 0) moves_.push_back({from, write.cell});
      if (lens_.contains(from))
        in_lens_.push_back({from, write.cell, value_of(context_.timeline(), write)});
    }
    return true;
  }

  /// The one cell of the source that flows into a write. Where none does, as when a thread stores
  /// its own index, the one that decided the write. -1 if there is no such cell, or several.
  int origin_of(const Trace& trace, const Transfer& transfer) const {
    int origin = -1;
    for (const int index : transfer.sources.empty() ? transfer.deciders : transfer.sources) {
      const Access& read = trace.accesses[index];
      if (read.buffer != source_) continue;
      if (origin >= 0 && origin != read.cell) return -1;
      origin = read.cell;
    }
    return origin;
  }

  /// Tries each buffer of integers that the stage reads as the offsets of the values. They are
  /// made last, and usually come after the flags.
  bool from_values() {
    return std::any_of(stage_.uses.rbegin(), stage_.uses.rend(), [&](const BufferUse& use) {
      const CellType& type = context_.run_info().buffer(use.buffer).type;
      return !use.written && use.buffer != source_ && context_.length(use.buffer) == length_ &&
             same_layout(type, element_type<int>) && follows_offsets(use.buffer);
    });
  }

  /// Whether the offsets rise by 0 or 1, and each value at which they rise is found at its offset.
  /// In a result as long as the source, the other values must follow those in their order.
  bool follows_offsets(int buffer) {
    const int results = context_.length(target_);
    // Each sampled cell is followed by the next in the buffer, and the buffer's last comes last.
    std::vector<int> cells;
    for (const KeyRange range : wanted_cells()) {
      for (auto cell = static_cast<int>(range.begin); cell <= range.end && cell < length_; ++cell)
        cells.push_back(cell);
    }
    if (cells.empty() || cells.back() != length_ - 1) cells.push_back(length_ - 1);
    const BufferView offsets = context_.view(buffer);
    const BufferView source = context_.view(source_);
    const BufferView target = context_.view(target_);
    if (source.info->type.size != target.info->type.size) return false;
    const ScatterSample sample(context_.device(), offsets, source, target, cells);
    const int last = sample.offset(cells.size() - 1);
    for (int total = last; last >= 0 && last < length_ && total <= last + 1; ++total) {
      if (results != length_ && results != total) continue;
      std::vector<SampledMove> moves;
      std::vector<SampledMove> others;
      for (std::size_t at = 0; at < cells.size(); ++at) {
        const bool is_last = at + 1 == cells.size();
        if (!is_last && cells[at + 1] != cells[at] + 1) continue;
        const int offset = sample.offset(at);
        const int next = is_last ? total : sample.offset(at + 1);
        if (offset < 0 || offset > cells[at] || next < offset || next > offset + 1) return false;
        if (next > offset) {
          moves.push_back({{cells[at], offset}, sample.value(at, 0), sample.value(at, 1)});
        } else if (results == length_) {
          others.push_back({{cells[at], total + cells[at] - offset},
                            sample.value(at, 0),
                            sample.value(at, 2 + total - last)});
        }
      }
      moves.insert(moves.end(), others.begin(), others.end());
      if (accept_if_found(moves, source, target)) return true;
    }
    return false;
  }

  /// Whether each value is in the result at the place that its move names.
  bool accept_if_found(const std::vector<SampledMove>& moves, const BufferView& source,
                       const BufferView& target) {
    const auto is_found = [&](const SampledMove& move) {
      // A value like the fill has not arrived in a cell that is unwritten.
      return move.to < target.length &&
             std::equal(move.sent, move.sent + source.info->type.size, move.arrived) &&
             (*move.sent != unwritten_byte ||
              source.value_of(move.from, move.sent) == target.value_of(move.to, move.arrived));
    };
    if (moves.empty() || !std::ranges::all_of(moves, is_found)) return false;
    moves_.assign(moves.begin(), moves.end());
    for (const SampledMove& move : moves) {
      if (lens_.contains(move.from))
        in_lens_.push_back({move.from, move.to, source.value_of(move.from, move.sent)});
    }
    return true;
  }

  /// A ribbon for each run of neighbouring places that one group fills.
  std::vector<Ribbon> ribbons() const {
    std::vector<Ribbon> runs;
    for (const Move& move : moves_) {
      const int begin = move.from & -group_;
      if (move.from - begin >= window_ || windows_.empty() || begin < windows_.front().begin ||
          begin > windows_.back().begin)
        continue;
      if (!runs.empty() && runs.back().from.begin == begin && move.to <= runs.back().to.end) {
        runs.back().to.end = move.to + 1;
      } else {
        runs.push_back({{begin, std::min(begin + group_, length_)}, {move.to, move.to + 1}});
      }
    }
    if (window_ < group_ && runs.size() * 3 < moves_.size()) widen(runs);
    std::erase_if(runs, [&](const Ribbon& run) { return run.from.begin >= visible_.end; });
    return runs;
  }

  /// The cells that were not followed fill the places up to where the next run starts.
  void widen(std::vector<Ribbon>& runs) const {
    const int results = context_.length(target_);
    for (int at = 0; at < std::ssize(runs); ++at) {
      Ribbon& run = runs[at];
      const Ribbon* next = at + 1 < std::ssize(runs) ? &runs[at + 1] : nullptr;
      const bool continues = next != nullptr && next->from.begin > run.from.begin;
      if (!continues && visible_.count() < length_) continue;
      const CellRange from{run.from.begin, continues ? next->from.begin : length_};
      const CellRange to{run.to.begin, next != nullptr ? next->to.begin : results};
      if (to.count() <= from.count() && to.count() >= run.to.count()) run = {from, to};
    }
    const Ribbon before{{0, runs.front().from.begin}, {0, runs.front().to.begin}};
    if (visible_.count() == length_ && before.to.count() > 0 &&
        before.to.count() <= before.from.count())
      runs.insert(runs.begin(), before);
  }

  QueryContext& context_;
  const PipelinePlan& plan_;
  const Stage& stage_;
  const int source_;
  const int target_;
  const int length_;
  const CellRange visible_;
  const CellRange lens_;
  const int group_;
  const int window_;  ///< How many cells of each group are followed.
  std::vector<CellRange> windows_;
  std::vector<Move> moves_;
  std::vector<CellMove> in_lens_;
};

}  // namespace

int ribbon_group(int cells) {
  return cells <= 128 ? 1 : static_cast<int>(std::bit_ceil(static_cast<unsigned>(cells / 28 + 1)));
}

Moves MovesQuery::answer(QueryContext& context) const {
  const PipelinePlan plan = plan_pipeline(context.timeline(), context.step);
  if (plan.link != PipelinePlan::Link::scatter ||
      context.step < context.timeline().stages[plan.last_stage].last_step())
    return {};
  return MoveFinder(context, plan, *this).find();
}

}  // namespace warpwalk
