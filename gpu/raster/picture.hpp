// An RGBA image in a device's memory, top row first.
#pragma once

#include "gpu/device/memory.hpp"
#include "gpu/raster/colour.hpp"

namespace warpwalk {

/// No side of a picture is longer than this.
constexpr int max_picture_side = 4096;

struct Picture {
  int width = 0;
  int height = 0;
  Memory pixels;
  /// Alpha is then not opacity but nearness to the eye, from 1 to 255, and 0 where nothing is.
  bool has_relief = false;

  Picture() = default;
  Picture(Device& device, int columns, int rows)
      : width(columns), height(rows), pixels(device, sizeof(Colour) * columns * rows) {}

  std::vector<Colour> download() const {
    return pixels.download<Colour>(std::size_t{1} * width * height);
  }
};

}  // namespace warpwalk
