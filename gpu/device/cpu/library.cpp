// Works in pieces, and checks for cancellation between them.
#include "gpu/device/cpu/library.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <numeric>
#include <utility>

#include "gpu/base/cancel_scope.hpp"

namespace warpwalk::cpu {
namespace {

constexpr std::size_t piece_bytes = 1 << 20;
constexpr std::size_t piece_cells = 1 << 16;

template <class Work>
void in_pieces(std::size_t count, std::size_t piece, Work work) {
  for (std::size_t first = 0; first < count; first += piece) {
    if (first > 0) CancelScope::check();
    work(first, std::min(first + piece, count));
  }
}

/// A radix sort, from the lowest digit.
template <class Key>
void sort_by_digits(Key* keys, int* values, std::size_t count, int bits) {
  constexpr int digit_bits = 8;
  const auto spare_keys = std::make_unique_for_overwrite<Key[]>(count);
  const auto spare_values = std::make_unique_for_overwrite<int[]>(count);
  std::pair<Key*, int*> from(keys, values);
  std::pair<Key*, int*> to(spare_keys.get(), spare_values.get());
  for (int shift = 0; shift < bits; shift += digit_bits) {
    const Key mask = (Key{1} << std::min(digit_bits, bits - shift)) - 1;
    std::array<unsigned, 1 << digit_bits> places{};
    in_pieces(count, piece_cells, [&](std::size_t first, std::size_t end) {
      for (std::size_t at = first; at < end; ++at) ++places[from.first[at] >> shift & mask];
    });
    if (std::ranges::max(places) == count) continue;
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    in_pieces(count, piece_cells, [&](std::size_t first, std::size_t end) {
      for (std::size_t at = first; at < end; ++at) {
        const unsigned place = places[from.first[at] >> shift & mask]++;
        to.first[place] = from.first[at];
        to.second[place] = from.second[at];
      }
    });
    std::swap(from, to);
  }
  if (from.first == keys) return;
  copy(keys, from.first, count * sizeof(Key));
  copy(values, from.second, count * sizeof(int));
}

}  // namespace

void fill(void* to, unsigned char byte, std::size_t bytes) {
  in_pieces(bytes, piece_bytes, [&](std::size_t first, std::size_t end) {
    std::memset(static_cast<char*>(to) + first, byte, end - first);
  });
}

void copy(void* to, const void* from, std::size_t bytes) {
  in_pieces(bytes, piece_bytes, [&](std::size_t first, std::size_t end) {
    std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first,
                end - first);
  });
}

void sort_pairs(std::uint64_t* keys, int* values, int count, int bits) {
  sort_by_digits(keys, values, count, bits);
}

void sort_pairs(unsigned* keys, int* values, int count, int bits) {
  sort_by_digits(keys, values, count, std::min(bits, 32));
}

void exclusive_scan(const int* input, int* output, int count) {
  // Unsigned, so that an overflow wraps as it does on the GPU.
  unsigned sum = 0;
  in_pieces(count, piece_cells, [&](std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < end; ++at)
      output[at] = static_cast<int>(std::exchange(sum, sum + input[at]));
  });
}

}  // namespace warpwalk::cpu
