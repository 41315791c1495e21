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

/// It runs on a grid of tiles. The bins go by column and the pixels by row, and a tile of each fits
/// in the cache.
struct ShadeBins {
  static constexpr int tile_columns = 256;
  static constexpr int tile_rows = 32;

  const unsigned* counts;
  int columns;
  int rows;
  int radius;  ///< 0 or 1. A bin spreads over the pixels this near, so that a lone value shows.
  float faintest;
  Colour* pixels;
};

}  // namespace warpwalk
