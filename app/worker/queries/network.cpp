// Finds the comparators in the trace. Nothing here knows which network it is.
#include "app/worker/queries/network.hpp"

#include <bit>
#include <cmath>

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
            .tame.value_or(Interval());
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
    const int first = std::min(static_cast<int>(query_.zoom.begin * length + 1e-6), length - 1);
    const int count = std::clamp(static_cast<int>(std::ceil(query_.zoom.end() * length - 1e-6)),
                                 first + 1, length) -
                      first;
    network_.sampled = count > std::max(query_.most_rows, samples);
    const int rows = network_.sampled ? samples : count;
    for (int row = 0; row < rows; ++row) {
      // Evenly spaced samples would all meet each other, and sit at the same place in every run.
      const double within = network_.sampled ? std::fmod(row * 0.618034, 1.0) : 0;
      network_.rows.push_back(first + static_cast<int>((row + within) * count / rows));
    }
  }

  /// Shared memory stands for the keys if it has their type and a cell for each of them.
  int keys_at(int step) const {
    const int written = main_buffer(timeline_, step);
    const BufferInfo& info = timeline_.buffers[written];
    return info.shared && same_layout(info.type, timeline_.primary_buffer().type) &&
                   context_.alignment.pitch(step, written) > 0.5 &&
                   context_.alignment.pitch(step, written) <= 1
               ? written
               : timeline_.primary;
  }

  void add_comparators(NetworkColumn& column) {
    const Stage& stage = timeline_.stage_of(column.step);
    if (stage.use_of(column.buffer) == nullptr) return;
    std::vector<KeyRange> cells;
    cells.reserve(network_.rows.size());
    for (const int row : network_.rows) cells.push_back(cell_range(column.buffer, row, 1));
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
    std::ranges::sort(column.comparators, {}, &Comparator::low);
    measure_stride(column);
  }

  void add_thread(NetworkColumn& column, std::span<const Access> accesses) const {
    std::map<int, Value> before;
    std::map<int, Value> after;
    for (const Access& access : accesses) {
      if (!access.touches_cell() || timeline_.buffers[access.buffer].role == Role::tags) continue;
      if (access.buffer != column.buffer) return;
      if (access.reads()) before.try_emplace(access.cell, value_of(timeline_, access));
      after[access.cell] = value_of(timeline_, access);
    }
    if (before.size() != 2 || after.size() != 2) return;
    const auto& [low, first] = *after.begin();
    const auto& [high, second] = *after.rbegin();
    if (!std::ranges::binary_search(network_.rows, low) &&
        !std::ranges::binary_search(network_.rows, high))
      return;
    const Field& field = timeline_.primary_buffer().type.fields[0];
    const double a = first.number(field);
    const double b = second.number(field);
    // Equal keys can change places too, so a swap shows in the writes and not in the values.
    const bool swapped = std::ranges::any_of(accesses, [&](const Access& access) {
      return access.writes() && access.buffer == column.buffer &&
             (before != after || first == second);
    });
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
