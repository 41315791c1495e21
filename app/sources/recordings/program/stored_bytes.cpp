// Finds each page in the latest piece that gave it.
#include "app/sources/recordings/program/stored_bytes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "gpu/base/error.hpp"

namespace warpwalk {

void StoredBytes::add_chunk(const Chunk& data) { data_.emplace_back(data); }

void StoredBytes::add_allocation(std::uint64_t size, std::uint8_t fill) {
  histories_.push_back({size, fill});
}

const StoredBytes::Data* StoredBytes::data_of(const format::Piece& piece) const {
  const auto next = std::ranges::upper_bound(data_, piece.at, {},
                                             [](const Data& data) { return data.chunk.place; });
  if (next == data_.begin()) return nullptr;
  const Data& data = *std::prev(next);
  return piece.at + piece.size <= data.chunk.place + data.chunk.size ? &data : nullptr;
}

void StoredBytes::validate(const format::Piece& piece) const {
  if (piece.allocation >= std::ssize(histories_))
    throw BadInput("a call gives the bytes of an unknown allocation");
  const std::uint64_t size = histories_[piece.allocation].size;
  const std::uint64_t end = piece.offset + piece.size;
  if (piece.size == 0 || end > size || piece.offset % page_bytes != 0 ||
      (end != size && end % page_bytes != 0))
    throw BadInput("a call gives bytes that are not whole pages of their allocation");
  if (data_of(piece) == nullptr) throw BadInput("a call's bytes are not at the recorded offset");
}

void StoredBytes::add_piece(Moment moment, const format::Piece& piece) {
  histories_[piece.allocation].pieces.push_back({moment, piece});
}

std::span<const StoredBytes::Given> StoredBytes::given(int allocation, Moment after,
                                                       Moment by) const {
  const std::vector<Given>& all = histories_[allocation].pieces;
  return {std::ranges::upper_bound(all, after, {}, &Given::moment),
          std::ranges::upper_bound(all, by, {}, &Given::moment)};
}

bool StoredBytes::was_given(const format::Piece& piece, Moment moment) const {
  const std::span<const Given> earlier = given(piece.allocation, -1, moment - 1);
  return std::any_of(earlier.rbegin(), earlier.rend(), [&](const Given& other) {
    return other.piece.offset < piece.offset + piece.size &&
           piece.offset < other.piece.offset + other.piece.size;
  });
}

std::vector<bool> StoredBytes::overlay(std::span<const Given> pieces, std::uint64_t offset,
                                       std::span<std::byte> to, Progress& progress) const {
  const std::uint64_t end = offset + to.size();
  const std::uint64_t first_page = offset / page_bytes;
  std::vector<bool> found((end + page_bytes - 1) / page_bytes - first_page);
  std::size_t missing = found.size();
  for (auto next = pieces.rbegin(); next != pieces.rend() && missing > 0; ++next) {
    const format::Piece& piece = next->piece;
    const std::uint64_t stop = std::min(end, piece.offset + piece.size);
    for (std::uint64_t at = std::max(offset, piece.offset); at < stop;) {
      const std::uint64_t page = at / page_bytes;
      const std::uint64_t begin = std::exchange(at, std::min(stop, (page + 1) * page_bytes));
      if (found[page - first_page]) continue;
      found[page - first_page] = true;
      --missing;
      progress.check();
      const Data& data = *data_of(piece);
      if (!data.is_verified) data.is_verified = file_.read(data.chunk, 1, [](std::string_view) {});
      if (!data.is_verified ||
          !file_.copy(piece.at + begin - piece.offset, to.subspan(begin - offset, at - begin))) {
        file_.refuse(
            fmt::format("the data at byte {} fails its checksum. The file is damaged "
                        "there, or has been overwritten",
                        data.chunk.place));
      }
    }
  }
  return found;
}

void StoredBytes::read(int allocation, Moment moment, std::uint64_t offset, std::span<std::byte> to,
                       Progress& progress) const {
  if (to.empty()) return;
  const std::vector<bool> found = overlay(given(allocation, -1, moment), offset, to, progress);
  for (std::uint64_t page = 0; page < found.size(); ++page) {
    if (found[page]) continue;
    const std::uint64_t start = (offset / page_bytes + page) * page_bytes;
    const std::uint64_t begin = std::max(start, offset) - offset;
    const std::uint64_t end = std::min<std::uint64_t>(start + page_bytes - offset, to.size());
    std::memset(&to[begin], histories_[allocation].fill, end - begin);
  }
}

void StoredBytes::advance(int allocation, Moment from, Moment to, std::span<std::byte> whole,
                          Progress& progress) const {
  if (from <= to) {
    overlay(given(allocation, from, to), 0, whole, progress);
  } else if (!given(allocation, to, from).empty()) {
    read(allocation, to, 0, whole, progress);
  }
}

}  // namespace warpwalk
