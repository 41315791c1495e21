// What the host and a running kernel agree on: the fill, the ids of files, and the keys of cells.
#pragma once

#include <cstdint>

#include "gpu/base/host_device.hpp"
#include "gpu/base/place.hpp"

namespace warpwalk {

/// New storage is filled with this byte, and a cell that has only this byte is shown as not yet
/// written. It never occurs in UTF-8, and makes an unlikely int or float.
constexpr unsigned char unwritten_byte = 0xFE;

/// A hash of a file's name and its folder's name; the rest of the path differs between builds. A
/// kernel identifies a file by this, because it cannot pass strings to the host.
WARPWALK_BOTH constexpr unsigned file_id(const char* path) {
  constexpr unsigned multiplier = 16777619;
  unsigned name = 0;
  unsigned folder_and_name = 0;
  for (; *path != '\0'; ++path) {
    const unsigned letter = static_cast<unsigned char>(*path);
    folder_and_name = (letter == '/' ? name : folder_and_name) * multiplier + letter;
    name = letter == '/' ? 0 : name * multiplier + letter;
  }
  return folder_and_name;
}

WARPWALK_BOTH constexpr Place place_at(int line, const char* file) { return {file_id(file), line}; }

/// A half-open range of grid-wide thread indices, or of `cell_key`s.
struct KeyRange {
  std::int64_t begin;
  std::int64_t end;

  bool operator==(const KeyRange&) const = default;
};

WARPWALK_BOTH constexpr std::int64_t cell_key(int buffer, int cell) {
  return (std::int64_t{buffer} << 32) + cell;
}

/// Sorted, disjoint ranges in the device's memory.
struct KeySet {
  const KeyRange* ranges;
  int count;

  WARPWALK_BOTH bool contains(std::int64_t key) const {
    int low = 0;
    for (int high = count; low < high;) {
      const int middle = (low + high) / 2;
      if (ranges[middle].end <= key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < count && ranges[low].begin <= key;
  }
};

/// Later barriers of a launch are not separate steps. They are part of its last step.
constexpr int max_barriers = 4096;

}  // namespace warpwalk
