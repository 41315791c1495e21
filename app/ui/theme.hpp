// The colours, fonts and spacing of everything on the screen. Lengths are in units of the layout,
// which are pixels at a scale of 100%.
#pragma once

#include <cstdint>

#include "gpu/raster/colour.hpp"

namespace warpwalk {

namespace theme {

constexpr Colour canvas = rgb(0x0D1016);
constexpr Colour panel = rgb(0x141820);
constexpr Colour band = rgb(0x181D28);
constexpr Colour control = rgb(0x1F2530);
constexpr Colour rule = rgb(0x2A3140);
constexpr Colour raised = rgb(0x3A4458);
constexpr Colour faint = rgb(0x566075);
constexpr Colour muted = rgb(0x7C879B);
constexpr Colour secondary = rgb(0xA9B3C4);
constexpr Colour text = rgb(0xE9EDF4);

constexpr Colour read = rgb(0x5AA9FF);
constexpr Colour write = rgb(0xFF9E45);
constexpr Colour finding = rgb(0xFF5A6A);
constexpr Colour good = rgb(0x6FD6B4);
constexpr Colour selection = rgb(0xFFFFFF);

constexpr Colour keyword = rgb(0xC4A7FF);
constexpr Colour type = rgb(0x7FD6C2);
constexpr Colour number = rgb(0xE3D98F);

constexpr float panel_padding = 20;
constexpr float view_padding = 24;
constexpr float header_height = 44;
constexpr float control_height = 30;
constexpr float radius = 6;
constexpr float cell_radius = 4;
constexpr float wire = 1.5F;

/// Dark or light, whichever can be read on `fill`.
constexpr Colour ink_on(Colour fill) {
  const Colour luminance = 3 * (fill & 0xFFU) + 6 * (fill >> 8 & 0xFFU) + (fill >> 16 & 0xFFU);
  return luminance > 1150 ? canvas : selection;
}

}  // namespace theme

enum class Font : std::uint8_t {
  axis,
  label,
  control,
  strong,
  title,
  long_caption,
  caption,
  tiny,
  code,
  value
};

}  // namespace warpwalk
