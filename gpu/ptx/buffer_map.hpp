// Which buffer and cell an address belongs to, so that observers can name what a launch touches.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gpu/model/timeline.hpp"

namespace warpwalk::ptx {

struct MappedBuffer {
  int buffer;  ///< Its index in the timeline.
  const BufferInfo* info;
  std::uint64_t address;  ///< Generic. For a shared array, the same in every block.
  int length;             ///< In cells; for a shared array, in one block.

  std::uint64_t bytes() const { return std::uint64_t{1} * length * info->type.size; }
};

/// The buffers at one stage, sorted by address and disjoint. Memory may be in none of them.
using BufferMap = std::vector<MappedBuffer>;

/// Null if no buffer holds this byte.
inline const MappedBuffer* find_buffer(const BufferMap& map, std::uint64_t address) {
  const auto after = std::ranges::upper_bound(map, address, {}, &MappedBuffer::address);
  if (after == map.begin() || address - after[-1].address >= after[-1].bytes()) return nullptr;
  return &after[-1];
}

}  // namespace warpwalk::ptx
