// The colours, fonts and spacing of everything on the screen. Lengths are in units of the layout,
// which are pixels at a scale of 100%.
#pragma once

#include <cstdint>

#include "gpu/raster/colour.hpp"

namespace warpwalk {

namespace theme {

// `use` sets all of these.
inline Colour canvas = 0;
inline Colour panel = 0;
inline Colour band = 0;
inline Colour control = 0;
inline Colour rule = 0;
inline Colour raised = 0;
inline Colour faint = 0;
inline Colour muted = 0;
inline Colour secondary = 0;
inline Colour text = 0;
inline Colour read = 0;
inline Colour write = 0;
inline Colour finding = 0;
inline Colour good = 0;
inline Colour selection = 0;
inline Colour keyword = 0;
inline Colour type = 0;
inline Colour number = 0;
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
