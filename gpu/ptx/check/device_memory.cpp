// Keeps a bit for each byte of an allocation that is partly written.
#include "gpu/ptx/check/device_memory.hpp"

#include <algorithm>
#include <bit>

namespace warpwalk::ptx::check {
namespace {

/// The bits of the first `count` bytes, or of the first 64.
std::uint64_t first_bytes(std::uint64_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

int up_to_64(std::uint64_t count) { return static_cast<int>(std::min<std::uint64_t>(count, 64)); }

}  // namespace

std::uint64_t WrittenBytes::unwritten(std::uint64_t offset, int count) const {
  if (unwritten_ == 0 || offset >= size_) return 0;
  const std::uint64_t wanted = first_bytes(std::min<std::uint64_t>(count, size_ - offset));
  if (bits_.empty()) return wanted;
  const std::uint64_t* word = &bits_[offset / 64];
  const int shift = offset % 64;
  return (word[0] >> shift | (shift == 0 ? 0 : word[1] << (64 - shift))) & wanted;
}

void WrittenBytes::set(std::uint64_t offset, int count, std::uint64_t unwritten) {
  if (offset >= size_) return;
  const std::uint64_t before = this->unwritten(offset, count);
  const std::uint64_t after =
      unwritten & first_bytes(std::min<std::uint64_t>(count, size_ - offset));
  if (before == after) return;
  if (bits_.empty()) bits_.assign(size_ / 64 + 2, unwritten_ == 0 ? 0 : ~std::uint64_t{0});
  const int shift = offset % 64;
  bits_[offset / 64] ^= (before ^ after) << shift;
  if (shift != 0) bits_[offset / 64 + 1] ^= (before ^ after) >> (64 - shift);
  unwritten_ += std::popcount(after) - std::popcount(before);
  if (unwritten_ == 0) bits_ = std::vector<std::uint64_t>();
}

void WrittenBytes::fill(std::uint64_t offset, std::uint64_t count, bool is_written) {
  if (offset >= size_) return;
  count = std::min(count, size_ - offset);
  if (count == size_) *this = WrittenBytes(size_, is_written);
  const std::uint64_t when_done = is_written ? 0 : size_;
  for (std::uint64_t done = 0; done < count && unwritten_ != when_done; done += 64)
    set(offset + done, up_to_64(count - done), is_written ? 0 : ~std::uint64_t{0});
}

void WrittenBytes::copy(std::uint64_t offset, const WrittenBytes& from, std::uint64_t from_offset,
                        std::uint64_t count) {
  if (from.is_all_written() || from_offset >= from.size_) return fill(offset, count, true);
  count = std::min(count, from.size_ - from_offset);
  const std::uint64_t words = (count + 63) / 64;
  for (std::uint64_t word = 0; word < words; ++word) {
    const std::uint64_t at = 64 * (offset > from_offset ? words - 1 - word : word);
    const int part = up_to_64(count - at);
    set(offset + at, part, from.unwritten(from_offset + at, part));
  }
}

std::uint64_t WrittenBytes::find(std::uint64_t offset, std::uint64_t end, bool is_written) const {
  if (bits_.empty()) return is_all_written() == is_written ? std::min(offset, end) : end;
  for (; offset < end; offset += 64) {
    const std::uint64_t found = is_written ? ~unwritten(offset, 64) : unwritten(offset, 64);
    if (found != 0) return std::min(offset + std::countr_zero(found), end);
  }
  return end;
}

}  // namespace warpwalk::ptx::check
