// The last write and two of the reads since, for each part of memory that a launch has touched.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "gpu/ptx/check/happens_before.hpp"

namespace warpwalk::ptx::check {

/// A strong access is volatile, or has an ordering. Two of them do not race.
enum class Touch : std::uint8_t {
  read,
  strong_read,
  write,
  strong_write,
  update,  ///< A volatile store of what was just computed from a volatile load.
  atomic,
  compare_swap,
};

/// One instruction's access to one address.
struct Record {
  static constexpr std::uint32_t most_sites = 1 << 23;

  std::uint32_t block = 0;
  std::uint32_t time = 0;
  Lanes lanes = 0;  ///< 0 if there is no record.
  /// Its line, warp, kind and scope. They are one word, so that it can be compared at once.
  std::uint32_t what = 0;

  static std::uint32_t pack(std::uint32_t site, int warp, Touch touch, bool has_block_scope) {
    return site << 9 | (has_block_scope ? 256 : 0) | static_cast<int>(touch) << 5 | warp;
  }
  std::uint32_t site() const { return what >> 9; }
  bool has_block_scope() const { return (what & 256) != 0; }
  Touch touch() const { return static_cast<Touch>(what >> 5 & 7); }
  int warp() const { return static_cast<int>(what & 31); }

  bool is_write() const { return touch() >= Touch::write; }
  bool is_strong() const { return touch() != Touch::read && touch() != Touch::write; }
  bool same_warp(const Record& other) const {
    return block == other.block && warp() == other.warp();
  }
  Epoch epoch() const { return {block, time, warp(), lanes}; }
};

struct WriteRecord : Record {
  std::uint32_t digest = 0;  ///< Of the bytes that it stored.
};

/// Its granules are as wide as the narrowest access to it. A plane is empty until it is needed.
struct HistoryPage {
  static constexpr std::uint64_t bytes = 4096;

  int shift = 5;  ///< Of a granule's size.
  std::vector<WriteRecord> writes;
  std::array<std::vector<Record>, 2> reads;

  std::size_t granules() const { return bytes >> shift; }
  std::size_t granule_at(std::uint64_t address) const { return (address % bytes) >> shift; }
  void refine(int narrower);
};

class AccessHistory {
 public:
  /// The page of an access, whose width is 1 << `shift`.
  HistoryPage& page(std::uint64_t address, int shift) {
    const std::uint64_t number = address / HistoryPage::bytes;
    Recent& recent = recent_[number % recent_.size()];
    if (recent.number != number) recent = {number, &pages_[number]};
    if (shift < recent.page->shift) recent.page->refine(shift);
    return *recent.page;
  }
  /// Forgets the granules that a range touches.
  void forget(std::uint64_t address, std::uint64_t size);

 private:
  struct Recent {
    std::uint64_t number = ~std::uint64_t{0};
    HistoryPage* page = nullptr;
  };

  std::unordered_map<std::uint64_t, HistoryPage> pages_;
  std::array<Recent, 64> recent_;
};

}  // namespace warpwalk::ptx::check
