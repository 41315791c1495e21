// What the checker knows of global memory between launches: what is written, and what is freed.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "gpu/base/place.hpp"

namespace warpwalk::ptx::check {

/// A bit for each byte of an allocation, held only while some bytes are written and some are not.
/// Ranges are cut off at the allocation's end.
class WrittenBytes {
 public:
  WrittenBytes(std::uint64_t size, bool is_written)
      : size_(size), unwritten_(is_written ? 0 : size) {}

  std::uint64_t size() const { return size_; }
  bool is_all_written() const { return unwritten_ == 0; }
  /// Bit i is set if byte `offset + i` is unwritten. `count` is at most 64.
  std::uint64_t unwritten(std::uint64_t offset, int count) const;
  void set(std::uint64_t offset, int count, std::uint64_t unwritten);
  void fill(std::uint64_t offset, std::uint64_t count, bool is_written);
  /// `from` may be this one, and the ranges may overlap.
  void copy(std::uint64_t offset, const WrittenBytes& from, std::uint64_t from_offset,
            std::uint64_t count);
  /// The first byte in [offset, end) that is in this state, or `end`.
  std::uint64_t find(std::uint64_t offset, std::uint64_t end, bool is_written) const;

 private:
  std::uint64_t size_;
  std::uint64_t unwritten_;
  std::vector<std::uint64_t> bits_;
};

struct TrackedAllocation {
  std::uint64_t address;
  WrittenBytes bytes;
  Place freed_at;
};

/// What a kernel got from `malloc`.
struct HeapBlock {
  int heap;  ///< The allocation that it is part of.
  std::uint64_t size;
  std::optional<Place> freed_at;
};

struct DeviceMemory {
  std::unordered_map<int, TrackedAllocation> allocations;
  std::map<std::uint64_t, HeapBlock> heap_blocks;  ///< By address, and disjoint.

  /// Null if the checker was not told of it.
  TrackedAllocation* find(int allocation) {
    const auto found = allocations.find(allocation);
    return found == allocations.end() ? nullptr : &found->second;
  }
};

}  // namespace warpwalk::ptx::check
