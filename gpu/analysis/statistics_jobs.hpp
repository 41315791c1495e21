// The jobs that search and gather from a buffer in device memory.
#pragma once

#include <cstdint>

#include "gpu/analysis/column.hpp"

namespace warpwalk {

/// Lowers `*distance` to the distance from `start` to the first match, wrapping around at the end.
struct Search {
  enum class For : std::uint8_t { value, nan, unwritten, change };

  Column column;
  For target;
  double value;
  const unsigned char* before;  ///< The buffer one step earlier, for `change`.
  int length_before;
  int start;
  int* distance;
};

/// Lowers `*first` to the first cell that holds the fill in both columns.
struct FindWrittenFill {
  Column filled;
  Column refilled;
  int* first;
};

/// Copies the listed cells into one contiguous array.
struct Gather {
  const unsigned char* cells;
  int cell_bytes;
  const int* indices;
  int count;
  unsigned char* gathered;
};

/// For some cells of a scatter's source: the offset, and `values_each` values. The first is the
/// cell's own, and the second the result's at that offset. The last two are where a split puts the
/// cell if the buffer's last offset, or one more, counts the values that go first. A place outside
/// the result is not fetched.
struct GatherScattered {
  static constexpr int values_each = 4;

  const int* offsets;
  const unsigned char* source;
  int length;
  const unsigned char* result;
  int result_length;
  int cell_bytes;
  const int* indices;
  int count;
  int* gathered_offsets;
  unsigned char* gathered_values;
};

}  // namespace warpwalk
