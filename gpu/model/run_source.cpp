// Copies cells from a source to the host, and tells the unwritten ones from those like the fill.
#include "gpu/model/run_source.hpp"

#include <algorithm>
#include <climits>

#include "gpu/model/warp_lines.hpp"

namespace warpwalk {
namespace {

/// Those of the step before, and the cells to which the block has written a byte of the fill since.
RangeSet written_fills_at_line(RunSource& source, const Position& at, int buffer,
                               const WarpLines& lines) {
  const Timeline& timeline = source.timeline();
  const Stage& stage = timeline.stage_of(at.step);
  const BufferInfo& info = timeline.buffers[buffer];
  const bool starts_launch = at.step == stage.first_step;
  RangeSet cells;
  if (!starts_launch || !info.shared) {
    const int earlier = starts_launch ? stage.name_before(buffer) : buffer;
    const int length = timeline.length(at.step - 1, earlier);
    if (length > 0 && timeline.buffers[earlier].input) {
      cells.add({0, length});
    } else if (length > 0) {
      if (const auto fills = source.settled_view(at.step - 1, earlier).written_fills)
        cells = fills->cells;
    }
  }
  const RowRange rows = lines.rows_of(at.step);
  const int end = at.line->line <= 0 ? 0 : rows.first + std::min(at.line->line, rows.size());
  for (const WarpLines::BlockWrite& write : lines.writes) {
    if (write.step != at.step || write.buffer != buffer || write.row >= end) continue;
    for (int byte = 0; byte < write.size; ++byte) {
      const std::int64_t cell = (write.offset + byte) / info.type.size;
      if ((write.bits >> 8 * byte & 0xFF) == unwritten_byte) cells.add({cell, cell + 1});
    }
  }
  return cells;
}

}  // namespace

WrittenFills::WrittenFills(Device& device, RangeSet written) : cells(std::move(written)) {
  if (!cells.empty()) ranges = Memory::holding(device, cells.ranges());
}

Value BufferView::value_of(int cell, const void* copy) const {
  Value value(copy, info->type.size);
  if (!info->input && value.holds_fill() &&
      (written_fills == nullptr || !written_fills->cells.contains(cell)))
    value.mark_unwritten();
  return value;
}

BufferView RunSource::view_with_fills(const Position& at, int buffer, bool may_search) {
  const std::pair key(buffer, timeline().version(at.step, buffer));
  std::shared_ptr<const WrittenFills> fills;
  if (const auto known = written_fills_.find(key); known != written_fills_.end() && !at.line) {
    fills = known->second;
  } else if (may_search && !run_info_->buffer(buffer).input &&
             timeline().length(at.step, buffer) > 0) {
    const auto lines = at.line ? warp_lines(at.step, at.line->block, at.line->warp) : nullptr;
    fills = std::make_shared<WrittenFills>(
        device_,
        lines ? written_fills_at_line(*this, at, buffer, *lines) : find_written_fills(at, buffer));
    // A column points into it, so that of a line is kept too, until the next.
    written_fills_[at.line ? std::pair(buffer, INT_MIN) : key] = fills;
  }
  BufferView made = view(at, buffer);
  made.written_fills = std::move(fills);
  return made;
}

BufferView RunSource::settled_view(const Position& at, int buffer) {
  return view_with_fills(at, buffer, true);
}

BufferView RunSource::shown_view(const Position& at, int buffer) {
  return view_with_fills(at, buffer, run_info_->is_quick_to_settle);
}

std::vector<Value> RunSource::read(const Position& at, int buffer, int first, int count) {
  count = std::min(count, timeline().length(at.step, buffer) - first);
  std::vector<Value> values;
  if (first < 0 || count <= 0) return values;
  BufferView cells = view_with_fills(at, buffer, false);
  const std::size_t size = cells.info->type.size;
  std::vector<unsigned char> bytes(count * size);
  device_.download(bytes.data(), cells.data + first * size, bytes.size());
  values.reserve(count);
  bool has_asked = cells.written_fills != nullptr;
  for (int cell = 0; cell < count; ++cell) {
    values.push_back(cells.value_of(first + cell, &bytes[cell * size]));
    if (!values.back().is_unwritten() || std::exchange(has_asked, true)) continue;
    cells = shown_view(at, buffer);
    values.back() = cells.value_of(first + cell, &bytes[cell * size]);
  }
  return values;
}

}  // namespace warpwalk
