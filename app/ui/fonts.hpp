// The font files behind each `Font`.
#pragma once

#include <string>

#include "app/ui/theme.hpp"

struct ImFont;

namespace warpwalk {

struct Face {
  ImFont* font;
  float size;  ///< From ascent to descent, which is how ImGui measures a font.
  float lift;  ///< The vertical offset that centres its digits on a line.
};

/// Adds every font to the current ImGui context, in the order of `Font`.
void load_fonts(float scale);

Face face_of(Font font);
/// As the `font` property of CSS takes it.
std::string css_font(Font font);

}  // namespace warpwalk
