// A piece holds only pages that changed, so a page needs reading only if buffers share it.
#include "app/sources/recordings/program/changed_buffers.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "gpu/base/error.hpp"

namespace warpwalk {

void ChangeFinder::add_page(int allocation, std::uint64_t begin, std::uint64_t end, Moment moment,
                            std::set<int>& changed) {
  const std::vector<BufferRange> ranges =
      buffers_.overlapping(call_of(moment), allocation, begin, end);
  std::vector<std::byte> before;
  std::vector<std::byte> after;
  const bool is_shared = ranges.size() > 1 || (ranges.size() == 1 && recording_.ran_on_gpu() &&
                                               (ranges[0].begin > begin || ranges[0].end < end));
  if (is_shared && compared_pages_ < most_compared_pages) {
    ++compared_pages_;
    before.resize(end - begin);
    after.resize(end - begin);
    try {
      recording_.bytes.read(allocation, moment - 1, begin, before, progress_);
      recording_.bytes.read(allocation, moment, begin, after, progress_);
    } catch (const BadInput&) {
      before.clear();  // The damage is reported if these buffers are looked at.
    }
  }
  for (const BufferRange& range : ranges) {
    const std::uint64_t first = std::max(range.begin, begin) - begin;
    const std::uint64_t last = std::min(range.end, end) - begin;
    if (before.empty() || std::memcmp(&before[first], &after[first], last - first) != 0)
      changed.insert(range.buffer);
  }
}

std::set<int> ChangeFinder::changed_by(std::span<const format::Piece> pieces, Moment moment) {
  std::set<int> changed;
  for (const format::Piece& piece : pieces) {
    const std::uint64_t end = piece.offset + piece.size;
    for (std::uint64_t page = piece.offset; page < end; page += StoredBytes::page_bytes) {
      add_page(piece.allocation, page, std::min(end, page + StoredBytes::page_bytes), moment,
               changed);
    }
  }
  return changed;
}

}  // namespace warpwalk
