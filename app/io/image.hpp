// Pictures on the host.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gpu/raster/colour.hpp"

namespace warpwalk {

struct Image {
  int width = 0;
  int height = 0;
  std::vector<Colour> pixels;  ///< Top row first.

  Colour at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

/// Throws `BadInput` unless the extension is .png.
void check_picture_name(const std::filesystem::path& path);

std::string encode_png(const Image& image, bool with_alpha);
/// Empty if the bytes are not a valid picture.
Image decode_png(std::string_view bytes);
void save_png(const Image& image, const std::filesystem::path& path);

}  // namespace warpwalk
