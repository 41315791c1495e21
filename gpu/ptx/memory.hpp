// The global memory that a launch can reach: allocations at the addresses that the program saw.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace warpwalk::ptx {

/// Fills in an allocation's bytes as they are needed.
class PageSource {
 public:
  virtual ~PageSource() = default;

  /// Called before each access, with its offset in the allocation.
  virtual void fetch(std::uint64_t offset) = 0;
};

struct Allocation {
  int id = 0;  ///< The caller's own number for it.
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  /// The caller owns them. Null if they are not available, which makes an access a fault.
  std::byte* bytes = nullptr;
  bool is_freed = false;
  PageSource* pages = nullptr;  ///< Null if all the bytes are there. Otherwise use only one core.

  bool contains(std::uint64_t at) const { return at - address < size; }
};

class AddressSpace {
 public:
  /// An access this close to a live allocation reads zero or is dropped, since a GPU rarely notices
  /// it either. One that is further away ends the launch.
  static constexpr std::uint64_t tolerated_distance = 1 << 21;

  /// `tolerance` replaces `tolerated_distance`.
  explicit AddressSpace(std::uint64_t tolerance) : tolerance_(tolerance) {}
  AddressSpace() = default;

  std::uint64_t tolerance() const { return tolerance_; }

  /// Replaces the allocations that it overlaps.
  void add(const Allocation& allocation);
  /// It is remembered, so that a later use can be named.
  void mark_freed(std::uint64_t address);
  void remove(std::uint64_t address);

  /// Sorted by address.
  const std::vector<Allocation>& allocations() const { return allocations_; }
  /// The allocation that holds this byte, even a freed one, or null.
  const Allocation* find(std::uint64_t address) const;
  /// The same, or else the closest live one within `tolerance`.
  const Allocation* find_near(std::uint64_t address) const;

 private:
  std::vector<Allocation> allocations_;
  std::uint64_t tolerance_ = tolerated_distance;
};

}  // namespace warpwalk::ptx
