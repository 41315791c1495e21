// Blends and shades rows of pixels on the CPU, four at a time.
#pragma once

#include "gpu/raster/colour.hpp"

namespace warpwalk {

/// Divides the two halves of a word by 255, rounding.
inline unsigned over_255(unsigned products) {
  products += 0x800080;
  return (products + (products >> 8 & 0xFF00FF)) >> 8 & 0xFF00FF;
}

/// `colour` at the opacity `alpha`, up to 255, over an opaque pixel.
inline Colour blended(Colour under, Colour colour, unsigned alpha) {
  const auto pair = [&](int shift) {
    return over_255((colour >> shift & 0xFF00FF) * alpha +
                    (under >> shift & 0xFF00FF) * (255 - alpha));
  };
  return pair(0) | pair(8) << 8 | rgb(0);
}

void blend_colour(Colour* row, int count, Colour colour);
void blend_row(Colour* row, int count, const Colour* colours);
void tint_row(Colour* row, int count, Colour tint);
void swap_red_and_blue(Colour* row, int count);

/// One row of a picture that `has_relief`, as shaders/relief.frag shades it.
void shade_relief_row(const Colour* picture, int width, int height, int y, Colour* shaded);

}  // namespace warpwalk
