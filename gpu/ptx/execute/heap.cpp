// Takes the first free piece that fits, and otherwise new bytes from the end of those in use.
#include "gpu/ptx/execute/heap.hpp"

#include <algorithm>
#include <cstring>

#include "gpu/ptx/parse/declaration.hpp"

namespace warpwalk::ptx {
namespace {

// The heap begins with these numbers. A piece begins with its size, and then either `in_use` or
// the offset of the next free piece.
constexpr std::uint64_t used_end_at = 0;
constexpr std::uint64_t first_free_at = 8;
constexpr std::uint64_t live_count_at = 16;
constexpr std::uint64_t first_piece = 32;
constexpr std::uint64_t piece_header = 16;
constexpr std::uint64_t in_use = 0xA110CA7EDA110CA7;

}  // namespace

std::uint64_t Heap::get(std::uint64_t offset) const {
  std::uint64_t value = 0;
  if (offset < bytes_.size() / 8 * 8 && offset % 8 == 0) std::memcpy(&value, &bytes_[offset], 8);
  return value;
}

void Heap::set(std::uint64_t offset, std::uint64_t value) {
  if (offset >= bytes_.size() / 8 * 8 || offset % 8 != 0) return;
  will_write_(offset);
  std::memcpy(&bytes_[offset], &value, 8);
}

std::uint64_t Heap::allocate(std::uint64_t size) {
  if (size > bytes_.size()) return 0;
  size = aligned(std::max<std::uint64_t>(size, 1), piece_header);
  std::uint64_t link = first_free_at;
  for (std::uint64_t left = bytes_.size() / first_piece; left > 0; --left) {
    if (get(link) == 0 || get(get(link)) >= size) break;
    link = get(link) + 8;
  }
  std::uint64_t piece = get(link);
  if (piece != 0) {
    set(link, get(piece + 8));
  } else {
    piece = std::clamp<std::uint64_t>(get(used_end_at), first_piece, bytes_.size() + first_piece);
    if (piece + piece_header + size > bytes_.size()) return 0;
    set(used_end_at, piece + piece_header + size);
    set(piece, size);
  }
  set(piece + 8, in_use);
  set(live_count_at, get(live_count_at) + 1);
  return piece + piece_header;
}

bool Heap::release(std::uint64_t offset) {
  const std::uint64_t piece = offset - piece_header;
  if (get(piece + 8) != in_use) return false;
  set(piece + 8, get(first_free_at));
  set(first_free_at, piece);
  set(live_count_at, get(live_count_at) - 1);
  if (get(live_count_at) > 0) return true;
  set(first_free_at, 0);
  set(used_end_at, 0);
  return true;
}

}  // namespace warpwalk::ptx
