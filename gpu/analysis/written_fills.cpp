// The fill is a filter: nothing runs again unless a buffer that may have been written still has it.
#include "gpu/analysis/written_fills.hpp"

#include <algorithm>
#include <climits>

#include "gpu/analysis/statistics.hpp"
#include "gpu/analysis/tracer.hpp"
#include "gpu/device/job.hpp"

namespace warpwalk {
namespace {

bool may_be_written(const Timeline& timeline, int step, int buffer) {
  for (int index = timeline.stage_index(step); index >= 0; --index) {
    if (timeline.stages[index].may_write(buffer)) return true;
    buffer = timeline.stages[index].name_before(buffer);
  }
  return timeline.buffers[buffer].input;
}

/// One pass settles a struct whose fields are whole words, where none of those is the fill.
bool lacks_fill_in_words(Device& device, const BufferView& view) {
  const CellType& type = view.info->type;
  const std::size_t words = view.bytes() / 4;
  const auto is_words = [](const Field& field) {
    return field.offset % 4 == 0 && scalar_size(field.scalar) % 4 == 0;
  };
  return type.field_count() > 1 && type.size % 4 == 0 && words <= INT_MAX / 2 &&
         std::ranges::all_of(type.fields, is_words) &&
         summarize(device, {view.data, 4, static_cast<int>(words), Scalar::u32, false}).unwritten ==
             0;
}

/// The fields that hold the fill in some cell, if anything can have written it there.
std::vector<int> fields_in_doubt(RunSource& source, const Position& at, int buffer) {
  std::vector<int> fields;
  if (!may_be_written(source.timeline(), at.step, buffer)) return fields;
  const BufferView view = source.view(at, buffer);
  if (lacks_fill_in_words(source.device(), view)) return fields;
  for (int field = 0; field < view.info->type.field_count(); ++field) {
    if (find_unwritten(source.device(), column_of(view, field), 0)) fields.push_back(field);
  }
  return fields;
}

void add_fills_of_both(Device& device, const Column& filled, const Column& refilled,
                       RangeSet& cells) {
  const Memory found = Memory::holding(device, std::vector{INT_MAX});
  run_job_over(device, filled.length, FindWrittenFill{filled, refilled, found.data<int>()});
  const int size = scalar_size(filled.scalar);
  const int batch = std::max((4 << 20) / filled.stride, 1);
  for (int first = found.download<int>(1)[0]; first < filled.length; first += batch) {
    const auto download = [&](const Column& column) {
      std::vector<unsigned char> bytes(
          std::size_t{1} * (std::min(batch, filled.length - first) - 1) * column.stride + size);
      device.download(bytes.data(), column.data + std::int64_t{first} * column.stride,
                      bytes.size());
      return bytes;
    };
    const std::vector<unsigned char> ours = download(filled);
    const std::vector<unsigned char> theirs = download(refilled);
    int cell = first;
    for (std::size_t at = 0; at < ours.size(); at += filled.stride, ++cell) {
      if (Value(&ours[at], size).holds_fill() && Value(&theirs[at], size).holds_fill())
        cells.add({cell, cell + 1});
    }
  }
}

/// The cells that a copy or a fill gives bytes to.
void add_copied_cells(const Stage& stage, int buffer, int cell_bytes, RangeSet& cells) {
  for (const CopiedRange& copy : stage.copies) {
    if (copy.to_buffer != buffer || copy.bytes <= 0) continue;
    for (std::int64_t row = 0; row < copy.rows; ++row) {
      const std::int64_t first = copy.to_offset + row * copy.to_pitch;
      cells.add({first / cell_bytes, (first + copy.bytes - 1) / cell_bytes + 1});
    }
  }
}

}  // namespace

RangeSet find_fills_by_refilling(RunSource& source, const std::function<RunSource&()>& refilled,
                                 const Position& at, int buffer) {
  RangeSet cells;
  const std::vector<int> fields = fields_in_doubt(source, at, buffer);
  if (fields.empty()) return cells;
  RunSource& other = refilled();
  // A run that reads unwritten cells may take another course.
  const Timeline& timeline = other.timeline();
  if (at.step > timeline.steps() || buffer >= std::ssize(timeline.buffers) ||
      !same_layout(timeline.buffers[buffer].type, source.run_info().buffer(buffer).type) ||
      timeline.length(at.step, buffer) != source.timeline().length(at.step, buffer))
    return cells;
  const BufferView theirs = other.view(at, buffer);
  const BufferView ours = source.view(at, buffer);
  for (const int field : fields)
    add_fills_of_both(source.device(), column_of(ours, field), column_of(theirs, field), cells);
  return cells;
}

const FillWrites::Stored& FillWrites::of_launch(RunSource& source, int index) {
  if (const auto known = launches_.find(index); known != launches_.end()) return known->second;
  Probe probe{.writes_only = true, .fills_only = true, .capacity = 1U << 22};
  for (const BufferUse& use : source.timeline().stages[index].uses) {
    if (use.written && !source.run_info().buffer(use.buffer).input)
      probe.cells.push_back(cell_range(use.buffer, 0, INT_MAX));
  }
  probe.cells = merged(std::move(probe.cells));
  Stored stored;
  const Observation seen = source.observe(index, probe).value_or(Observation());
  for (const Access& write : seen.log)
    stored[{write.buffer, write.barriers}].add({write.cell, write.cell + 1});
  return launches_[index] = std::move(stored);
}

RangeSet FillWrites::find(RunSource& source, const Position& at, int buffer) {
  RangeSet cells;
  if (fields_in_doubt(source, at, buffer).empty()) return cells;
  const Timeline& timeline = source.timeline();
  const BufferInfo& info = timeline.buffers[buffer];
  const int last = timeline.stage_index(at.step);
  for (int index = info.shared ? last : 0; index <= last; ++index) {
    const Stage& stage = timeline.stages[index];
    if (!stage.may_write(buffer)) continue;
    add_copied_cells(stage, buffer, info.type.size, cells);
    if (stage.kind == Stage::Kind::library) {
      const BufferUse& use = *stage.use_of(buffer);
      cells.add({use.first, use.first + use.length});
    }
    if (!stage.traceable()) continue;
    for (const auto& [key, stored] : of_launch(source, index)) {
      if (key.first != buffer ||
          std::min(stage.first_step + key.second, stage.last_step()) > at.step)
        continue;
      for (const KeyRange range : stored.ranges()) cells.add(range);
    }
  }
  return cells;
}

}  // namespace warpwalk
