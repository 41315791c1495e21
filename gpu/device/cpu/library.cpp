// Works in slices, mostly on all cores, and checks for cancellation between them.
#include "gpu/device/cpu/library.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "gpu/base/cancel_scope.hpp"
#include "gpu/device/memory.hpp"

namespace warpwalk::cpu {
namespace {

constexpr std::size_t slice_bytes = 1 << 20;
constexpr int slice_items = 1 << 16;
constexpr int digits = 256;

/// Calls `work(begin, end)` for each slice of [0, count), on all cores.
template <class Count, class Work>
void for_each_slice(Count count, Count slice, Work work) {
  if (count <= slice) return count > 0 ? work(0, count) : void();
  const Progress endless;
  const Progress& progress = CancelScope::progress_or(endless);
  std::atomic<bool> stopped = false;
#pragma omp parallel for schedule(dynamic)
  for (Count begin = 0; begin < count; begin += slice) {
    if (stopped || progress.cancelled()) {
      stopped = true;
    } else {
      work(begin, begin + std::min(slice, count - begin));
    }
  }
  if (stopped) throw Cancelled();
}

/// One slice of a scatter would fault in all of a new buffer's huge pages, and could not be
/// cancelled.
void touch_pages(const Memory& memory) {
  constexpr std::size_t page = 4096;
  for_each_slice(memory.bytes(), slice_bytes, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; at += page) memory.data<char>()[at] = 0;
  });
}

template <class Key>
struct Pairs {
  Key* keys;
  int* values;
};

template <class Key>
Key differing_bits(const Key* keys, int count) {
  std::atomic<Key> all = 0;
  for_each_slice(count, slice_items, [&](int begin, int end) {
    Key differing = 0;
    for (int item = begin; item < end; ++item) differing |= keys[item] ^ keys[0];
    all |= differing;
  });
  return all;
}

template <class Key>
void sort_by_digit(Pairs<Key> from, Pairs<Key> to, int count, int shift, unsigned mask) {
  using Places = std::array<int, digits>;
  std::vector<Places> places((count - 1) / slice_items + 1);
  for_each_slice(count, slice_items, [=, &places](int begin, int end) {
    Places counts{};
    for (int item = begin; item < end; ++item) ++counts[from.keys[item] >> shift & mask];
    places[begin / slice_items] = counts;
  });
  for (int digit = 0, place = 0; digit < digits; ++digit) {
    for (Places& slice : places) place += std::exchange(slice[digit], place);
  }
  for_each_slice(count, slice_items, [=, &places](int begin, int end) {
    Places next = places[begin / slice_items];
    for (int item = begin; item < end; ++item) {
      const Key key = from.keys[item];
      const int place = next[key >> shift & mask]++;
      to.keys[place] = key;
      to.values[place] = from.values[item];
    }
  });
}

}  // namespace

void fill(void* to, unsigned char byte, std::size_t bytes) {
  for_each_slice(bytes, slice_bytes, [&](std::size_t begin, std::size_t end) {
    std::memset(static_cast<char*>(to) + begin, byte, end - begin);
  });
}

void copy(void* to, const void* from, std::size_t bytes) {
  for_each_slice(bytes, slice_bytes, [&](std::size_t begin, std::size_t end) {
    std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin,
                end - begin);
  });
}

/// A radix sort from the lowest digit, over the bits in which the keys differ.
template <class Key>
void sort_pairs(Device& device, Key* keys, int* values, int count, int bits) {
  if (count < 2 || bits < 1) return;
  Key unsorted = differing_bits(keys, count) & ~std::uint64_t{0} >> (64 - std::min(bits, 64));
  const Memory other_keys(device, sizeof(Key) * count);
  const Memory other_values(device, sizeof(int) * count);
  touch_pages(other_keys);
  touch_pages(other_values);
  Pairs<Key> from{keys, values};
  Pairs<Key> to{other_keys.data<Key>(), other_values.data<int>()};
  for (; unsorted != 0; std::swap(from, to)) {
    const int shift = std::countr_zero(unsorted);
    const unsigned mask = unsorted >> shift & (digits - 1);
    sort_by_digit(from, to, count, shift, mask);
    unsorted ^= Key{mask} << shift;
  }
  if (from.keys == keys) return;
  copy(keys, from.keys, other_keys.bytes());
  copy(values, from.values, other_values.bytes());
}

template void sort_pairs(Device&, unsigned*, int*, int, int);
template void sort_pairs(Device&, std::uint64_t*, int*, int, int);

void exclusive_scan(const int* input, int* output, int count) {
  // Unsigned, so that an overflow wraps as it does on the GPU.
  const auto* terms = reinterpret_cast<const unsigned*>(input);
  auto* sums = reinterpret_cast<unsigned*>(output);
  unsigned before = 0;
  for (int begin = 0; begin < count; begin += slice_items) {
    if (begin > 0) CancelScope::check();
    const int end = std::min(begin + slice_items, count);
    const unsigned last = terms[end - 1];
    std::exclusive_scan(terms + begin, terms + end, sums + begin, before);
    before = sums[end - 1] + last;
  }
}

}  // namespace warpwalk::cpu
