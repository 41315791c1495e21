// Reads short buffers, and draws long ones.
#include "app/worker/queries/memory.hpp"

#include <algorithm>

#include "gpu/raster/image.hpp"

namespace warpwalk {

BufferView part_of(Device& device, const BufferView& whole, int first, int count) {
  BufferView part{whole.info, whole.data + std::size_t{1} * first * whole.info->type.size, count};
  if (whole.written_fills == nullptr) return part;
  RangeSet cells;
  for (const KeyRange range : whole.written_fills->cells.within({first, first + count}))
    cells.add({range.begin - first, range.end - first});
  part.written_fills = std::make_shared<WrittenFills>(device, std::move(cells));
  return part;
}

std::pair<int, int> cells_for_block(const Timeline& timeline, int step, int buffer,
                                    std::int64_t block) {
  const int length = std::max(timeline.length(step, buffer), 0);
  if (!timeline.buffers[buffer].shared || length == 0) return {0, length};
  const int each = timeline.cells_per_block(step, buffer);
  const std::int64_t chosen = std::min(block, timeline.stage_of(step).grid.count() - 1);
  return chosen < length / each ? std::pair(static_cast<int>(chosen) * each, each)
                                : std::pair(0, 0);
}

MemoryQuery::Answer MemoryQuery::answer(QueryContext& context) const {
  Answer made;
  for (const Pane& pane : panes) {
    const int buffer = context.timeline().find(pane.buffer);
    if (buffer < 0) continue;
    const auto [first, count] = cells_for_block(context.timeline(), context.step, buffer, block);
    if (count == 0) continue;
    BufferInfo info = context.timeline().buffers[buffer];
    Contents& contents = made.emplace_back();
    contents.field = pane.columns > 0 ? 0 : std::min(pane.field, info.type.field_count() - 1);
    contents.range = context.summary(buffer, contents.field).drawable;
    contents.cells =
        context.cells(buffer, first, pane.columns > 0 ? 0 : std::min(count, most_cells));
    if (pane.columns == 0) continue;
    info.width = pane.columns;
    BufferView part = part_of(context.device(), context.view(buffer), first, count);
    part.info = &info;
    const int rows = (count - 1) / pane.columns + 1;
    contents.picture = std::make_shared<Picture>(
        draw_image(context.device(), part, contents.range.value_or(Interval()),
                   {0, 1.0 * pane.columns / pane.width, pane.width},
                   {0, 1.0 * rows / pane.height, pane.height}));
  }
  return made;
}

}  // namespace warpwalk
