// The job that tallies each slice of a column.
#pragma once

#include "gpu/analysis/column.hpp"

namespace warpwalk {

/// Minima and maxima are doubles, encoded as order-preserving bits so that integer atomics work.
struct Totals {
  unsigned long long min;
  unsigned long long max;
  unsigned long long low;
  unsigned long long high;
  unsigned nans;
  unsigned unwritten;
};

constexpr Totals empty_totals = {~0ULL, 0, ~0ULL, 0, 0, 0};

struct Summarize {
  Column column;
  Totals* totals;
};

struct SliceTally {
  static constexpr unsigned has_nan = 1;
  static constexpr unsigned has_infinity = 2;
  static constexpr unsigned has_negative_infinity = 4;

  unsigned long long low;  ///< In the bits that `Totals` uses, as `high` is.
  unsigned long long high;
  unsigned long long sum;
  unsigned numbers;
  unsigned not_finite;
};

/// It runs on a grid of the slices by any number of pieces.
struct TallySlices {
  Column column;
  int first;
  int count;
  SliceTally* tallies;
};

}  // namespace warpwalk
