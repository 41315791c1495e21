// The job that tallies each slice of a column, and bins its values in the same pass.
#pragma once

#include "gpu/analysis/column.hpp"

namespace warpwalk {

constexpr int max_bins = 4096;

/// An empty tally is all zeros. Each bound is a double as order-preserving bits, inverted for a
/// lower one, so that tallies merge by integer maxima and sums.
struct SliceTally {
  static constexpr unsigned has_nan = 1;
  static constexpr unsigned has_infinity = 2;
  static constexpr unsigned has_negative_infinity = 4;

  unsigned long long low;  ///< With `high`, of the numbers that can be drawn.
  unsigned long long high;
  unsigned long long min;  ///< With `max`, of all numbers.
  unsigned long long max;
  unsigned long long sum;
  unsigned numbers;
  unsigned nans;
  unsigned unwritten;
  unsigned not_finite;
};

/// It runs on a grid of the slices by any number of pieces. Its outputs are all 0 beforehand,
/// though a slice of one piece overwrites its bins.
struct TallySlices {
  Column column;
  int first;
  int count;
  SliceTally* tallies;
  int rows;          ///< The bins of each slice; 0 for none.
  float low;         ///< Halved, as each value is, so that no difference overflows.
  float scale;       ///< Bins per unit of the halved values.
  unsigned* counts;  ///< Slice after slice, then the largest of them.
};

}  // namespace warpwalk
