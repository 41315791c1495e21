// The jobs that summarize and search a buffer where it lies.
#pragma once

#include <cstdint>

#include "gpu/analysis/column.hpp"

namespace warpwalk {

/// Extremes as doubles, in bits that order as they do, so that integer atomics can gather them.
struct Tally {
  unsigned long long min;
  unsigned long long max;
  unsigned long long low;
  unsigned long long high;
  unsigned nans;
  unsigned unwritten;
};

constexpr Tally empty_tally = {~0ULL, 0, ~0ULL, 0, 0, 0};

struct Summarize {
  Column column;
  Tally* tally;
};

/// Lowers `*distance` to that of the first match at or after `start`, going round the end.
struct Search {
  enum class For : std::uint8_t { value, nan, change };

  Column column;
  For target;
  double value;
  const unsigned char* before;  ///< The buffer a step ago, for `change`.
  int length_before;
  int start;
  int* distance;
};

/// Copies the listed cells next to each other.
struct Gather {
  const unsigned char* cells;
  int cell_bytes;
  const int* indices;
  int count;
  unsigned char* gathered;
};

}  // namespace warpwalk
