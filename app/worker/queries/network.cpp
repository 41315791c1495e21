// Finds the comparators in the trace. Nothing here knows which network it is.
#include "app/worker/queries/network.hpp"

#include <bit>
#include <cmath>

#include "app/worker/cell_range.hpp"

namespace warpwalk {
namespace {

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
      column.keys = gather(context_.device(), context_.source().view(step, column.buffer), present);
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
    const std::span all(trace->accesses);
    for (std::size_t begin = 0, end = 0; begin < all.size(); begin = end) {
      while (end < all.size() && all[end].block == all[begin].block &&
             all[end].thread == all[begin].thread && all[end].barriers == all[begin].barriers)
        ++end;
      if (all[begin].barriers == timeline_.barriers_before(column.step))
        add_thread(column, all.subspan(begin, end - begin));
    }
    std::ranges::stable_sort(column.comparators, {}, &Comparator::low);
    measure_stride(column);
  }

  /// A thread may make several comparisons in a step. Each begins with a read: after a write, of a
  /// third cell, or from the line that began the last one.
  void add_thread(NetworkColumn& column, std::span<const Access> accesses) const {
    std::vector<Access> part;
    for (const Access& access : accesses) {
      if (!access.touches_cell() || timeline_.buffers[access.buffer].role == Role::tags) continue;
      const bool is_next =
          part.size() >= 2 && (access.place == part.front().place ||
                               std::ranges::count(part, access.cell, &Access::cell) == 0);
      if (access.reads() && !part.empty() && (part.back().writes() || is_next))
        add_comparison(column, std::exchange(part, {}));
      // A write to another buffer copies the last read out, so that read compares nothing.
      if (access.writes() && part.size() > 2 && access.buffer != part.back().buffer) {
        part.pop_back();
        add_comparison(column, std::exchange(part, {}));
      }
      part.push_back(access);
    }
    add_comparison(column, part);
  }

  void add_comparison(NetworkColumn& column, const std::vector<Access>& accesses) const {
    std::map<int, Value> before;
    std::map<int, Value> after;
    for (const Access& access : accesses) {
      if (access.buffer != accesses.front().buffer || !holds_keys(column.step, access.buffer))
        return;
      if (access.reads()) before.try_emplace(access.cell, value_of(timeline_, access));
      after[access.cell] = value_of(timeline_, access);
    }
    if (before.size() != 2 || after.size() != 2) return;
    const auto [low, first] = *after.begin();
    const auto [high, second] = *after.rbegin();
    if (!std::ranges::binary_search(network_.rows, low) &&
        !std::ranges::binary_search(network_.rows, high))
      return;
    const Field& field = timeline_.primary_buffer().type.fields[0];
    const double a = first.number(field);
    const double b = second.number(field);
    // Equal keys can change places too, so a swap shows in the writes and not in the values.
    const bool swapped = accesses.back().writes() && (before != after || first == second);
    column.comparators.push_back({low, high, a < b ? 1 : b < a ? -1 : 0, swapped});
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
