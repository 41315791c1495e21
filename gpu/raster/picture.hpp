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
  /// If true, alpha holds closeness to the camera, from 1 to 255, and 0 for an empty pixel.
  bool has_relief = false;

  Picture() = default;
  Picture(Device& device, int columns, int rows)
      : width(columns), height(rows), pixels(device, sizeof(Colour) * columns * rows) {}

  std::vector<Colour> download() const {
    return pixels.download<Colour>(std::size_t{1} * width * height);
  }
};

}  // namespace warpwalk
