// Cuts a transfer wherever its source or its destination passes into another buffer.
#include "app/sources/recordings/program/copied_ranges.hpp"

#include <algorithm>
#include <cstdint>

namespace warpwalk {
namespace {

/// The bytes from some offset on that are all in one buffer, or all in none.
struct Stretch {
  int buffer;
  std::int64_t offset;
  std::uint64_t bytes;
};

Stretch stretch_at(const std::vector<BufferRange>& ranges, std::uint64_t offset) {
  const auto later = std::ranges::upper_bound(ranges, offset, {}, &BufferRange::end);
  if (later == ranges.end()) return {-1, 0, UINT64_MAX};
  const BufferRange& next = *later;
  if (next.begin > offset) return {-1, 0, next.begin - offset};
  return {next.buffer, static_cast<std::int64_t>(offset - next.begin), next.end - offset};
}

}  // namespace

std::vector<CopiedRange> copied_ranges(int call, const format::Transfer& transfer,
                                       const ProgramBuffers& buffers) {
  const format::Range& to = transfer.to;
  const format::Range& from = transfer.from;
  // The host's side of a transfer need not have a size.
  const std::uint64_t width = to.allocation < 0     ? from.size
                              : from.allocation < 0 ? to.size
                                                    : std::min(to.size, from.size);
  const std::vector<BufferRange> targets = buffers.overlapping(call, to.allocation);
  const std::vector<BufferRange> sources = buffers.overlapping(call, from.allocation);
  std::vector<CopiedRange> ranges;
  const auto add = [&](const Stretch& target, const Stretch& source, std::uint64_t bytes,
                       std::uint64_t rows) {
    if (bytes == 0 || rows == 0 || (target.buffer < 0 && source.buffer < 0)) return;
    ranges.push_back({target.buffer, source.buffer, target.offset, source.offset,
                      static_cast<std::int64_t>(bytes), static_cast<std::int64_t>(rows),
                      static_cast<std::int64_t>(transfer.to_pitch),
                      static_cast<std::int64_t>(transfer.from_pitch)});
  };
  const Stretch first_target = stretch_at(targets, to.offset);
  const Stretch first_source = stretch_at(sources, from.offset);
  if (first_target.bytes >= span_bytes(transfer, to, transfer.to_pitch) &&
      first_source.bytes >= span_bytes(transfer, from, transfer.from_pitch)) {
    add(first_target, first_source, width, transfer.rows);
    return ranges;
  }
  constexpr std::uint64_t most_rows = 4096;
  for (std::uint64_t row = 0; row < transfer.rows; ++row) {
    if (row == most_rows || ranges.size() > most_program_buffers) return {};
    for (std::uint64_t done = 0; done < width;) {
      const Stretch target = stretch_at(targets, to.offset + row * transfer.to_pitch + done);
      const Stretch source = stretch_at(sources, from.offset + row * transfer.from_pitch + done);
      const std::uint64_t bytes = std::min({width - done, target.bytes, source.bytes});
      add(target, source, bytes, 1);
      done += bytes;
    }
  }
  return ranges;
}

}  // namespace warpwalk
