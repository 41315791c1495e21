// The jobs that merge and shade a column's bins.
#pragma once

#include "gpu/raster/colour.hpp"

namespace warpwalk {

/// Adds up each column's bins into fewer.
struct MergeBins {
  const unsigned* counts;
  int columns;
  int rows;
  int merged_rows;
  unsigned* merged;  ///< Column after column, then the largest of them, which is 0 beforehand.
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
