// The global memory that a launch can reach: allocations at the addresses that the program saw.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace warpwalk::ptx {

struct Allocation {
  int id = 0;  ///< The caller's own number for it.
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  /// The caller owns them. Null if they are not available, which makes an access a fault.
  std::byte* bytes = nullptr;
  bool is_freed = false;

  bool contains(std::uint64_t at) const { return at - address < size; }
};

class AddressSpace {
 public:
  /// An access this close to a live allocation reads zero or is dropped, since a GPU rarely notices
  /// it either. One that is further away ends the launch.
  static constexpr std::uint64_t tolerated_distance = 1 << 21;

  /// Replaces the allocations that it overlaps.
  void add(const Allocation& allocation);
  /// It is remembered, so that a later use can be named.
  void mark_freed(std::uint64_t address);
  void remove(std::uint64_t address);

  /// Sorted by address.
  const std::vector<Allocation>& allocations() const { return allocations_; }
  /// The allocation that holds this byte, even a freed one, or null.
  const Allocation* find(std::uint64_t address) const;
  /// The same, or else the closest live one within `tolerated_distance`.
  const Allocation* find_near(std::uint64_t address) const;

 private:
  std::vector<Allocation> allocations_;
};

}  // namespace warpwalk::ptx
