// The jobs that bin a column's values and shade the bins.
#pragma once

#include "gpu/analysis/column.hpp"
#include "gpu/raster/colour.hpp"

namespace warpwalk {

constexpr int max_bins = 4096;

/// Counts the values of each of `columns` equal stretches of cells, in `rows` equal bins.
/// It runs on a grid of `columns` by any number of slices.
struct BinValues {
  Column column;
  int first;
  int count;
  int columns;
  int rows;
  float low;         ///< Halved, as each value is, so that no difference overflows.
  float scale;       ///< Bins per unit of the halved values.
  unsigned* counts;  ///< Column after column, then the largest of them; all 0 beforehand.
};

struct ShadeBins {
  const unsigned* counts;
  int columns;
  int rows;
  int radius;  ///< A bin spreads over the pixels this near, so that a lone value can be seen.
  float faintest;
  Colour* pixels;
};

}  // namespace warpwalk
