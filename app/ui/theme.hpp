// The colours, fonts and spacing of everything on the screen. Lengths are in units of the layout,
// which are pixels at a scale of 100%.
#pragma once

#include <cstdint>

#include "gpu/raster/colour.hpp"

namespace warpwalk {

namespace theme {

// These start as the dark theme. `use` changes them.
inline Colour canvas = rgb(0x0D1016);
inline Colour panel = rgb(0x141820);
inline Colour band = rgb(0x181D28);
inline Colour control = rgb(0x1F2530);
inline Colour rule = rgb(0x2A3140);
inline Colour raised = rgb(0x3A4458);
inline Colour faint = rgb(0x566075);
inline Colour muted = rgb(0x7C879B);
inline Colour secondary = rgb(0xA9B3C4);
inline Colour text = rgb(0xE9EDF4);
inline Colour read = rgb(0x5AA9FF);
inline Colour write = rgb(0xFF9E45);
inline Colour finding = rgb(0xFF5A6A);
inline Colour good = rgb(0x6FD6B4);
inline Colour selection = rgb(0xFFFFFF);
inline Colour keyword = rgb(0xC4A7FF);
inline Colour type = rgb(0x7FD6C2);
inline Colour number = rgb(0xE3D98F);
inline bool is_light = false;

/// The light theme is for projectors and for paper.
void use(bool light);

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
  return luminance > 1150 ? rgb(0x0D1016) : rgb(0xFFFFFF);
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
  body,
  body_strong,
  tiny,
  code,
  value
};

}  // namespace warpwalk
