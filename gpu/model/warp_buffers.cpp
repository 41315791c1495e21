// Caches a source's warps, and makes its buffers as they are at one of a warp's lines.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <list>
#include <map>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/model/run_source.hpp"
#include "gpu/model/warp_lines.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t most_cached_warps = 3;

/// A copy of a buffer as it was before a step, to which one block's writes are applied.
struct PatchedBuffer {
  std::vector<WarpLines::BlockWrite> writes;
  Memory memory;
  std::int64_t first_byte = 0;
  std::vector<unsigned char> before;  ///< All the bytes from there that the block writes.
  std::optional<int> rows_done;
};

/// Where a write lies in `buffer`, which may be another view of the same allocation.
std::optional<std::int64_t> offset_in_buffer(const Timeline& timeline, int buffer,
                                             const WarpLines::BlockWrite& write) {
  if (write.buffer == buffer) return write.offset;
  const BufferInfo& from = timeline.buffers[write.buffer];
  const BufferInfo& to = timeline.buffers[buffer];
  if (!from.placement || !to.placement || from.placement->allocation != to.placement->allocation)
    return std::nullopt;
  const std::int64_t at = from.placement->offset + write.offset - to.placement->offset;
  const std::int64_t within = at % to.placement->stride;
  if (at < 0 || within + write.size > to.type.size) return std::nullopt;
  return at / to.placement->stride * to.type.size + within;
}

std::vector<WarpLines::BlockWrite> writes_to(const Timeline& timeline, const WarpLines& lines,
                                             int step, int buffer, std::int64_t bytes) {
  std::vector<WarpLines::BlockWrite> found;
  for (const WarpLines::BlockWrite& write : lines.writes) {
    if (write.step != step) continue;
    const std::optional<std::int64_t> offset = offset_in_buffer(timeline, buffer, write);
    if (offset && *offset + write.size <= bytes) found.emplace_back(write).offset = *offset;
  }
  return found;
}

void keep_written_range(Device& device, PatchedBuffer& buffer) {
  if (buffer.writes.empty()) return;
  std::int64_t end = 0;
  buffer.first_byte = buffer.writes.front().offset;
  for (const WarpLines::BlockWrite& write : buffer.writes) {
    buffer.first_byte = std::min(buffer.first_byte, write.offset);
    end = std::max(end, write.offset + write.size);
  }
  buffer.before.resize(end - buffer.first_byte);
  device.download(buffer.before.data(), buffer.memory.data() + buffer.first_byte,
                  buffer.before.size());
}

void apply_writes(Device& device, PatchedBuffer& buffer, int rows_done) {
  if (buffer.writes.empty() || buffer.rows_done == rows_done) return;
  std::vector<unsigned char> bytes = buffer.before;
  for (const WarpLines::BlockWrite& write : buffer.writes) {
    if (write.row >= rows_done) break;
    std::memcpy(&bytes[write.offset - buffer.first_byte], &write.bits, write.size);
  }
  device.upload(buffer.memory.data() + buffer.first_byte, bytes.data(), bytes.size());
  buffer.rows_done = rows_done;
}

}  // namespace

struct RunSource::LineCache {
  std::list<std::shared_ptr<const WarpLines>> warps;  ///< The latest first.

  // Of one step of one warp.
  std::shared_ptr<const WarpLines> shown;
  int shown_step = 0;
  std::map<int, PatchedBuffer> buffers;
};

std::shared_ptr<const WarpLines> RunSource::warp_lines(int step, std::int64_t block, int warp) {
  if (!why_no_lines(run_info(), step).empty()) return nullptr;
  const Stage& stage = timeline().stage_of(step);
  if (block < 0 || block >= stage.grid.count() || warp < 0 ||
      std::int64_t{warp} * warp_size >= stage.block.count()) {
    throw BadInput(fmt::format("The launch of step {} has {} of {}. Choose one of those.", step,
                               counted(stage.grid.count(), "block"),
                               counted(stage.block.count(), "thread")));
  }
  if (!line_cache_) line_cache_ = std::make_shared<LineCache>();
  auto& warps = line_cache_->warps;
  const auto known = std::ranges::find_if(warps, [&](const auto& lines) {
    return lines->block == block && lines->warp == warp && lines->covers(step);
  });
  if (known != warps.end()) {
    warps.splice(warps.begin(), warps, known);
    return warps.front();
  }
  std::shared_ptr<const WarpLines> made =
      walk_warp(timeline().stage_index(step),
                {step, block, warp, stage.first_step, stage.last_step(), run_info().files});
  if (made) warps.push_front(made);
  if (warps.size() > most_cached_warps) warps.pop_back();
  return made;
}

BufferView RunSource::view_at_line(const Position& at, int buffer) {
  const WarpLine line = at.line.value();
  const std::shared_ptr<const WarpLines> lines = warp_lines(at.step, line.block, line.warp);
  if (!lines) return view(at.step, buffer);
  const BufferInfo& info = run_info().buffer(buffer);
  const int length = timeline().length(at.step, buffer);
  if (length <= 0) return {&info, nullptr, 0};
  LineCache& cache = *line_cache_;
  if (cache.shown != lines || cache.shown_step != at.step) cache.buffers.clear();
  cache.shown = lines;
  cache.shown_step = at.step;

  auto patched = cache.buffers.find(buffer);
  if (patched == cache.buffers.end()) {
    const Stage& stage = timeline().stage_of(at.step);
    const bool starts_launch = at.step == stage.first_step;
    const int earlier = starts_launch ? stage.name_before(buffer) : buffer;
    const int earlier_length =
        starts_launch && info.shared ? 0 : timeline().length(at.step - 1, earlier);
    const auto bytes = std::int64_t{length} * info.type.size;
    PatchedBuffer made{writes_to(timeline(), *lines, at.step, buffer, bytes)};
    if (made.writes.empty() && earlier_length >= length)
      return {&info, view(at.step - 1, earlier).data, length};
    made.memory = allocate(bytes);
    if (earlier_length < length) device_.fill(made.memory.data(), unwritten_byte, bytes);
    if (earlier_length > 0) {
      const BufferView before = view(at.step - 1, earlier);
      device_.copy(made.memory.data(), before.data, std::min<std::size_t>(before.bytes(), bytes));
    }
    keep_written_range(device_, made);
    patched = cache.buffers.emplace(buffer, std::move(made)).first;
  }
  const RowRange rows = lines->rows_of(at.step);
  apply_writes(device_, patched->second,
               line.line <= 0 ? 0 : rows.first + std::min(line.line, rows.size()));
  return {&info, patched->second.memory.data(), length};
}

}  // namespace warpwalk
