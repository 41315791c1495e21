// The job that draws a two-dimensional buffer at any zoom.
#pragma once

#include "gpu/analysis/column.hpp"
#include "gpu/raster/colour.hpp"

namespace warpwalk {

/// Maps a picture's pixels to a buffer's cells, along one axis.
struct Sampling {
  double first;  ///< The edge of the first pixel.
  double step;   ///< Cells per pixel.
  int pixels;
};

/// A pixel that covers several cells is the mean of at most this many samples along each axis.
constexpr int samples_across_pixel = 3;

struct SampleImage {
  Column column;
  int row_length;
  bool is_colour;  ///< The cells are RGBA pixels. Otherwise they go through the colour map.
  float low;
  float per_unit;
  Sampling across;
  Sampling down;
  Colour* pixels;
};

}  // namespace warpwalk
