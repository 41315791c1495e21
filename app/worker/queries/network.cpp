// Finds the comparators in the trace. Nothing here knows which network it is.
#include "app/worker/queries/network.hpp"

#include <bit>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "app/worker/cell_range.hpp"
#include "gpu/model/data_flow.hpp"

namespace warpwalk {
namespace {

/// A block, a thread, and two cells.
using ThreadCells = std::tuple<unsigned, int, CellId, CellId>;

/// The thread is that of `later`.
ThreadCells thread_cells(const Access& one, const Access& later) {
  return {later.block, later.thread, std::min(cell_of(one), cell_of(later)),
          std::max(cell_of(one), cell_of(later))};
}

/// The first read of each compared pair after which the thread copied one cell to the other.
std::set<int> find_swaps(const Trace& trace, const std::vector<std::pair<int, int>>& pairs,
                         int barriers) {
  std::map<ThreadCells, std::set<int>> starts;
  for (const auto& [first, second] : pairs) {
    const int start = std::min(first, second);
    for (const auto& [one, other] : {std::pair(first, second), std::pair(second, first)})
      starts[thread_cells(trace.accesses[one], trace.accesses[other])].insert(start);
  }
  std::set<int> swaps;
  for (const Transfer& transfer : trace.transfers) {
    const Access& write = trace.accesses[transfer.write];
    if (write.barriers != barriers || !transfer.copied) continue;
    const int source = transfer.sources.front();
    const auto found = starts.find(thread_cells(trace.accesses[source], write));
    if (found == starts.end()) continue;
    const auto next = found->second.upper_bound(source);
    if (next != found->second.begin()) swaps.insert(*std::prev(next));
  }
  return swaps;
}

class NetworkBuilder {
 public:
  NetworkBuilder(QueryContext& context, const NetworkQuery& query)
      : context_(context), timeline_(context.timeline()), query_(query) {}

  NetworkQuery::Answer build() {
    choose_rows();
    const int last = std::min(query_.last_step, timeline_.steps());
    const int first = std::clamp(query_.first_step, 1, last + 1);
    network_.range =
        summarize(context_.device(), column_of(context_.source().view(0, timeline_.primary), 0))
            .drawable.value_or(Interval());
    for (int step = first - 1; step <= last; ++step) {
      context_.source().progress().report("Tracing", (step - first + 1.0) / (last - first + 2));
      NetworkColumn column{step, keys_at(step)};
      if (step >= first) add_comparators(column);
      std::vector<int> present = network_.rows;
      std::erase_if(present, [&](int row) { return row >= timeline_.length(step, column.buffer); });
      column.keys =
          gather(context_.device(), context_.source().shown_view(step, column.buffer), present);
      network_.columns.push_back(std::move(column));
    }
    return std::move(network_);
  }

 private:
  void choose_rows() {
    constexpr int samples = 32;
    const auto length = static_cast<int>(network_.length = context_.alignment.columns());
    const CellRange visible = cells_in_view(query_.zoom, length, length);
    const int first = std::min(visible.begin, length - 1);
    const int count = std::max(visible.end - first, 1);
    network_.sampled = count > std::max(query_.most_rows, samples);
    const int rows = network_.sampled ? samples : count;
    for (int row = 0; row < rows; ++row) {
      // Evenly spaced samples would all meet each other, and sit at the same place in every run.
      const double within = network_.sampled ? std::fmod(row * 0.618034, 1.0) : 0;
      network_.rows.push_back(first + static_cast<int>((row + within) * count / rows));
    }
  }

  /// Shared memory stands for the keys if it has their type and a cell for each of them.
  bool holds_keys(int step, int buffer) const {
    const BufferInfo& info = timeline_.buffers[buffer];
    const double pitch = context_.alignment.pitch(step, buffer);
    return buffer == timeline_.primary ||
           (info.shared && info.role != Role::tags &&
            same_layout(info.type, timeline_.primary_buffer().type) && pitch > 0.5 && pitch <= 1);
  }

  int keys_at(int step) const {
    const int written = main_buffer(timeline_, step);
    return holds_keys(step, written) ? written : timeline_.primary;
  }

  void add_comparators(NetworkColumn& column) {
    std::vector<KeyRange> cells;
    for (const BufferUse& use : timeline_.stage_of(column.step).uses) {
      if (!holds_keys(column.step, use.buffer)) continue;
      for (const int row : network_.rows) cells.push_back(cell_range(use.buffer, row, 1));
    }
    if (cells.empty()) return;
    const auto trace = context_.tracer().of_cells(timeline_.stage_index(column.step),
                                                  std::move(cells), Tracer::Interest::touches);
    if (trace == nullptr) return;
    const int barriers = timeline_.barriers_before(column.step);
    std::vector<std::pair<int, int>> pairs;
    for (const auto& [first, second] : trace->flow->comparisons) {
      const Access& low = trace->accesses[first];
      const Access& high = trace->accesses[second];
      if (std::max(low.barriers, high.barriers) == barriers &&
          holds_keys(column.step, low.buffer) && (is_row(low.cell) || is_row(high.cell)))
        pairs.emplace_back(first, second);
    }
    const std::set<int> swaps = find_swaps(*trace, pairs, barriers);
    // Where two threads compare the same cells, each for its own, that is one comparator.
    std::map<std::tuple<int, int, int>, Comparator> by_cells;
    std::map<ThreadCells, int> repeats;
    for (const auto& [first, second] : pairs) {
      const Access& low = trace->accesses[first];
      const Access& high = trace->accesses[second];
      const bool swapped = swaps.contains(std::min(first, second));
      const double a = key_of(swapped ? high : low);
      const double b = key_of(swapped ? low : high);
      by_cells.try_emplace({low.cell, high.cell, repeats[thread_cells(low, high)]++},
                           Comparator{low.cell, high.cell,
                                      a < b   ? 1
                                      : b < a ? -1
                                              : 0,
                                      swapped});
    }
    for (const auto& [key, comparator] : by_cells) column.comparators.push_back(comparator);
    measure_stride(column);
  }

  bool is_row(int cell) const { return std::ranges::binary_search(network_.rows, cell); }

  double key_of(const Access& read) const {
    return value_of(timeline_, read).number(timeline_.primary_buffer().type.fields[0]);
  }

  static void measure_stride(NetworkColumn& column) {
    if (column.comparators.empty()) return;
    const auto mask_of = [](const Comparator& pair) { return unsigned(pair.low ^ pair.high); };
    const unsigned mask = mask_of(column.comparators.front());
    unsigned distance = 0;
    for (const Comparator& pair : column.comparators)
      distance = std::max<unsigned>(distance, pair.high - pair.low);
    column.mirrored = mask > 1 && std::has_single_bit(mask + 1) &&
                      std::ranges::all_of(column.comparators, [&](const Comparator& pair) {
                        return mask_of(pair) == mask;
                      });
    column.stride = static_cast<int>(std::bit_floor(column.mirrored ? mask : distance));
  }

  QueryContext& context_;
  const Timeline& timeline_;
  const NetworkQuery& query_;
  NetworkQuery::Answer network_;
};

}  // namespace

NetworkQuery::Answer NetworkQuery::answer(QueryContext& context) const {
  return NetworkBuilder(context, *this).build();
}

}  // namespace warpwalk
