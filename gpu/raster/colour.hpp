// The colours of values and nodes, shared by the device's pictures and the window's shapes.
#pragma once

#include <cstdint>

#include "gpu/model/element.hpp"

namespace warpwalk {

/// Red in the low byte, then green, blue and alpha: the order of an RGBA image, and of ImGui.
using Colour = std::uint32_t;

/// Converts from 0xRRGGBB.
WARPWALK_BOTH constexpr Colour rgb(std::uint32_t hex) {
  return 0xFF000000U | (hex & 0xFFU) << 16 | (hex & 0xFF00U) | hex >> 16;
}

WARPWALK_BOTH constexpr Colour with_alpha(Colour colour, float alpha) {
  const float clamped = alpha > 0 ? (alpha < 1 ? alpha : 1) : 0;
  return (colour & 0xFFFFFFU) | static_cast<Colour>(static_cast<float>(colour >> 24) * clamped)
                                    << 24;
}

WARPWALK_BOTH constexpr Colour mix(Colour from, Colour to, float share) {
  const auto weight = static_cast<Colour>(share > 0 ? (share < 1 ? share * 256 : 256) : 0);
  Colour mixed = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    mixed |= ((from >> shift & 0xFFU) * (256 - weight) + (to >> shift & 0xFFU) * weight) / 256
             << shift;
  }
  return mixed;
}

/// A perceptual colour map, for `share` from 0 to 1.
WARPWALK_BOTH inline Colour value_colour(float share) {
  const Colour stops[] = {rgb(0x4B2E83), rgb(0x3F5592), rgb(0x2A7B8E), rgb(0x1FA187),
                          rgb(0x5CC863), rgb(0xB0DD2F), rgb(0xFDE725)};
  const float along = (share > 0 ? (share < 1 ? share : 1) : 0) * 6;
  const int stop = along < 5 ? static_cast<int>(along) : 5;
  return mix(stops[stop], stops[stop + 1], along - static_cast<float>(stop));
}

/// NaN and the infinities have colours outside the colour map.
WARPWALK_BOTH constexpr Colour not_finite_colour(double number) {
  return number > 0 ? rgb(0x7FE7FF) : number < 0 ? rgb(0x9A6644) : rgb(0xE255C8);
}

/// The part of a node's path from the root that determines its colour.
struct TreePath {
  int depth = 0;
  unsigned first_turns = 0;  ///< The first three turns, a bit each. Right is 1.
  unsigned last_turns = 0;   ///< The latest turn is in the low bit.

  WARPWALK_BOTH TreePath child(bool right) const {
    const unsigned turn = right ? 1 : 0;
    return {depth + 1, depth < 3 ? first_turns << 1 | turn : first_turns, last_turns << 1 | turn};
  }
};

/// The eight nodes at depth 3 have a hue each. Below them, siblings are darker and lighter.
WARPWALK_BOTH inline Colour node_colour(TreePath tree_path) {
  if (tree_path.depth == 0) return rgb(0xB9C4D6);
  const Colour hues[] = {rgb(0x90C273), rgb(0xBCB554), rgb(0xEA91BC), rgb(0xD398E0),
                         rgb(0xB3A3F7), rgb(0x87B1FD), rgb(0x3BC4E0), rgb(0x4FCAA8)};
  if (tree_path.depth == 1) return hues[tree_path.first_turns * 5];
  if (tree_path.depth == 2)
    return hues[tree_path.first_turns * 2 + (tree_path.first_turns == 3 ? 1 : 0)];
  const Colour hue = hues[tree_path.first_turns];
  if (tree_path.depth == 3) return hue;
  const float strength = tree_path.depth > 4 && (tree_path.last_turns & 2U) != 0 ? 0.55F : 1;
  return (tree_path.last_turns & 1U) != 0 ? mix(hue, rgb(0xFFFFFF), 0.42F * strength)
                                          : mix(hue, rgb(0x000000), 0.3F * strength);
}

}  // namespace warpwalk
