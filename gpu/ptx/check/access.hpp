// A load, a store or an atomic, with the summary of it that every check needs.
#pragma once

#include <cstdint>

#include "gpu/ptx/observer.hpp"

namespace warpwalk::ptx::check {

struct Access {
  const Executed& done;
  const MemoryAccess& memory;
  int width;
  /// The least and the greatest address of its lanes.
  std::uint64_t lowest;
  std::uint64_t highest;
  /// The lanes in each space. The bounds check removes those that it reports.
  Lanes global;
  Lanes shared;
  Lanes local;

  bool is_uniform() const { return lowest == highest; }
  std::uint64_t address(int lane) const { return memory.address(lane); }

  /// Calls `use(lanes, address)` for each run of neighbouring lanes that have one address.
  template <class Use>
  [[gnu::always_inline]] void for_addresses(Lanes lanes, Use use) const {
    if (lanes == 0) return;
    if (is_uniform()) return use(lanes, lowest);
    while (lanes != 0) {
      const std::uint64_t at = memory.addresses[first_lane(lanes)];
      const Lanes before = lanes;
      do lanes &= lanes - 1;
      while (lanes != 0 && memory.addresses[first_lane(lanes)] == at);
      use(before ^ lanes, at);
    }
  }
};

/// The lowest `bytes` bytes. A predicate, of size 0, has one bit.
constexpr std::uint64_t low_bits(int bytes) {
  return bytes == 0 ? 1 : ~std::uint64_t{0} >> (64 - 8 * bytes);
}

}  // namespace warpwalk::ptx::check
