// Reads or rasterizes the cells in view, and traces them.
#include "app/worker/queries/array.hpp"

#include <algorithm>
#include <cmath>

#include "app/worker/queries/warp.hpp"
#include "app/worker/query_cache.hpp"
#include "gpu/raster/density.hpp"

namespace warpwalk {
namespace {

constexpr int most_traced_cells = 600;

struct Stretch {
  double extent;
  int first;
  int count;
};

Stretch stretch_of(const QueryContext& context, int buffer, Zoom zoom) {
  const int length = context.length(buffer);
  const double aligned =
      context.alignment.columns() / context.alignment.pitch(context.step, buffer);
  const double extent =
      aligned <= 4.0 * length ? std::max<double>(aligned, length) : std::max(length, 1);
  const int first = std::min(static_cast<int>(zoom.begin * extent), length);
  return {extent, first,
          std::min(static_cast<int>(std::ceil(zoom.end() * extent)), length) - first};
}

/// Going backwards, the motions of the step that is being undone run the other way.
void add_motions(QueryContext& context, int step, const Trace& trace, bool backwards,
                 ActivityQuery::Answer& answer) {
  const auto place_of = [&](const Access& access) {
    return (access.cell + 0.5) * context.alignment.pitch(step, access.buffer) /
               context.alignment.pitch(context.step, answer.buffer) -
           0.5;
  };
  for (const Transfer& transfer : trace.transfers) {
    const Access& write = trace.accesses[transfer.write];
    if (write.barriers != context.timeline().barriers_before(step)) continue;
    if (transfer.copied) {
      const Access& read = trace.accesses[transfer.sources.front()];
      const Access& here = backwards ? read : write;
      if (here.buffer == answer.buffer)
        answer.motions[here.cell] = {place_of(backwards ? write : read), {}};
    } else if (write.buffer == answer.buffer && !write.accumulates()) {
      ActivityQuery::Motion motion{static_cast<double>(write.cell),
                                   backwards ? value_of(context.timeline(), write) : Value()};
      for (const int source : transfer.sources) {
        const Access& read = trace.accesses[source];
        if (!backwards && cell_of(read) == cell_of(write))
          motion.before = value_of(context.timeline(), read);
      }
      answer.motions[write.cell] = motion;
    }
  }
}

/// The axis is that of the whole buffer, whose summary comes from the same pass if it can.
const Bins& bins_of(QueryContext& context, int buffer, int field, BinGrid grid) {
  QueryCache& cache = context.cache();
  const QueryCache::Key key(buffer, field, context.timeline().version(context.step, buffer));
  if (!context.line && cache.binned == key && cache.bins.grid == grid) return cache.bins;
  cache.binned.reset();
  if (!context.line && !cache.summaries.contains(key) && grid.count == context.length(buffer)) {
    Profile found = profile_on_own_axis(context.device(), column_of(context.view(buffer), field),
                                        grid, round_axis, cache.last_ranges[{buffer, field}]);
    cache.summaries[key] = found.summary;
    cache.bins = std::move(found.bins);
  } else {
    const Interval axis = round_axis(context.summary(buffer, field).drawable.value_or(Interval()));
    cache.bins = bin_values(context.device(), column_of(context.view(buffer), field), grid, axis);
  }
  if (!context.line) cache.binned = key;
  return cache.bins;
}

}  // namespace

double round_step(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power >= least * (1 - 1e-9)) return factor * power;
  }
  return 10 * power;
}

Interval round_axis(Interval values) {
  if (values.low > 0 && (values.low < 0.9 * values.high || values.extent() == 0)) values.low = 0;
  if (values.high < 0 && (values.high > 0.9 * values.low || values.extent() == 0)) values.high = 0;
  if (values.extent() == 0) return {0, 1};
  const double step = round_step(values.extent() / 10);
  return {std::floor(values.low / step + 1e-9) * step, std::ceil(values.high / step - 1e-9) * step};
}

ArrayQuery::Answer ArrayQuery::answer(QueryContext& context) const {
  const int id = buffer_to_show(context.timeline(), context.step, buffer);
  Stretch stretch = stretch_of(context, id, zoom);
  // A zoom of no width asks for `most_cells` cells around it, whatever the buffer's length is now.
  if (zoom.width == 0) {
    stretch.count = std::min(most_cells, context.length(id));
    stretch.first =
        std::clamp(stretch.first - stretch.count / 2, 0, context.length(id) - stretch.count);
  }
  Answer made{.field = field < context.timeline().buffers[id].type.field_count() ? field : 0,
              .length = context.length(id),
              .extent = stretch.extent,
              .cells = {id, stretch.first},
              .count = stretch.count};
  if (stretch.count <= most_cells) {
    made.summary = context.summary(id, made.field);
    const Interval values = made.summary.drawable.value_or(Interval());
    // Bars are compared by their lengths, so they start at zero.
    made.axis = round_axis({std::min(values.low, 0.0), std::max(values.high, 0.0)});
    made.cells = context.cells(id, stretch.first, stretch.count);
    return made;
  }
  const int columns = static_cast<int>(
      std::lround(width * std::min(stretch.count / (zoom.width * stretch.extent), 1.0)));
  const int rows = std::clamp(height, 1, max_picture_side);
  const Bins& binned =
      bins_of(context, id, made.field,
              {stretch.first, stretch.count, std::clamp(columns, 1, max_picture_side),
               std::clamp(bins, rows, max_picture_side)});
  made.axis = binned.axis;
  made.density = share_picture(context, draw_density(context.device(), binned, rows));
  made.summary = context.summary(id, made.field);
  return made;
}

std::shared_ptr<const Trace> trace_of(QueryContext& context, int step, const Cells& cells) {
  if (step < 1 || step > context.timeline().steps() ||
      context.timeline().stage_of(step).use_of(cells.buffer) == nullptr) {
    return nullptr;
  }
  return context.tracer().of_cells(
      context.timeline().stage_index(step),
      {cell_range(cells.buffer, cells.first, cells.end() - cells.first)},
      Tracer::Interest::touches);
}

std::vector<Touch> touches_of(const Trace& trace, int barriers, const Cells& cells) {
  constexpr std::size_t most = 8192;
  std::vector<Touch> touches;
  for (const Access& access : trace.accesses) {
    if (access.barriers != barriers || !access.touches_cell() || access.buffer != cells.buffer ||
        cells.at(access.cell) == nullptr)
      continue;
    touches.push_back({access.cell, access.place, access.writes(), access.block, access.thread});
    if (touches.size() == most) break;
  }
  return touches;
}

std::vector<Touch> touches_at_line(QueryContext& context, const Cells& cells) {
  const WarpLine at = context.line.value();
  const auto lines = context.source().warp_lines(context.step, at.block, at.warp);
  const int row = lines != nullptr ? row_at(*lines, context.step, at.line) : -1;
  std::vector<Touch> touches;
  if (row < 0 || lines->rows[row].step != context.step) return touches;
  for (const LaneAccess& access : lines->accesses(row)) {
    if (access.cell.buffer != cells.buffer || cells.at(access.cell.index) == nullptr) continue;
    touches.push_back({access.cell.index, lines->rows[row].place, access.kind != AccessKind::read,
                       static_cast<unsigned>(at.block), at.warp * warp_size + access.lane});
  }
  return touches;
}

std::vector<Touch> changes_of(QueryContext& context, int step, const Cells& cells) {
  std::vector<Touch> changes;
  if (step == 0 || cells.buffer < 0 || !context.timeline().may_change(step, cells.buffer))
    return changes;
  const auto read = [&](int when) {
    return Cells{cells.buffer, cells.first,
                 context.source().read(when, cells.buffer, cells.first, cells.end() - cells.first)};
  };
  const Cells before = read(step - 1);
  const Cells after = read(step);
  for (int index = after.first; index < after.end(); ++index) {
    const Value& value = *after.at(index);
    if (before.at(index) != nullptr ? *before.at(index) != value
                                    : !context.timeline().buffers[cells.buffer].is_unwritten(value))
      changes.push_back({index, {}, true, 0, -1});
  }
  return changes;
}

ActivityQuery::Answer ActivityQuery::answer(QueryContext& context) const {
  Answer made{buffer_to_show(context.timeline(), context.step, buffer)};
  const Stretch stretch = stretch_of(context, made.buffer, zoom);
  if (stretch.count == 0 || stretch.count > most_traced_cells) return made;
  const Cells cells{made.buffer, stretch.first, std::vector<Value>(stretch.count)};
  if (context.line) {
    made.touches = touches_at_line(context, cells);
    return made;
  }
  if (!context.run_info().can.trace) made.touches = changes_of(context, context.step, cells);
  if (const auto trace = trace_of(context, context.step, cells)) {
    made.touches = touches_of(*trace, context.timeline().barriers_before(context.step), cells);
    if (direction > 0) add_motions(context, context.step, *trace, false, made);
  }
  if (const auto undone = direction < 0 ? trace_of(context, context.step + 1, cells) : nullptr) {
    add_motions(context, context.step + 1, *undone, true, made);
  }
  return made;
}

}  // namespace warpwalk
