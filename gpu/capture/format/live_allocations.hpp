// A process's live allocations, each of which enters the recording when a step first needs it.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "gpu/capture/format/writer.hpp"

namespace warpwalk::format {

struct LiveAllocation {
  Allocate call;
  const void* owner = nullptr;  ///< The context or module that it ends with, if there is one.
  bool is_mapping = false;      ///< From cuMemMap.
  int number = -1;              ///< In the recording; -1 while it is not there.

  std::uint64_t end() const { return call.address + call.size; }
};

class LiveAllocations {
 public:
  /// The fill of bytes that have not been saved. Views show it as unknown.
  static constexpr std::uint8_t unknown_byte = 0xFE;

  LiveAllocations(Writer& writer, int process) : writer_(writer), process_(process) {}

  /// Frees those that it overlaps.
  LiveAllocation& add(const Allocate& call, const void* owner);
  /// Does nothing unless an allocation begins at this address.
  void free(std::uint64_t address, Place place = {});
  void free_all_of(const void* owner);
  /// Adjacent mappings become one allocation, since an array may lie across them.
  void map(std::uint64_t address, std::uint64_t size);
  void unmap(std::uint64_t address, std::uint64_t size);

  /// Null if no allocation holds this byte.
  LiveAllocation* find(std::uint64_t address);
  /// The same, but a pointer may also be just past the end.
  LiveAllocation* find_target(std::uint64_t pointer);
  /// Appends the targets of the aligned 64-bit words of `bytes`, if `targets` lacks them.
  void find_targets(std::span<const std::byte> bytes, std::vector<LiveAllocation*>& targets);
  bool overlaps(std::uint64_t address, std::uint64_t size);
  std::vector<LiveAllocation*> all();

  /// Adds it to the recording if it is not there, and returns its number.
  int number_of(LiveAllocation& allocation);

 private:
  /// Rejects nearly all words that are not pointers, by their high half.
  static constexpr std::size_t high_halves = 1 << 16;

  Writer& writer_;
  int process_;
  std::map<std::uint64_t, LiveAllocation> by_address_;
  std::bitset<high_halves> has_high_half_;
  std::uint32_t lowest_high_half_ = high_halves;
  std::uint32_t highest_high_half_ = 0;
};

}  // namespace warpwalk::format
