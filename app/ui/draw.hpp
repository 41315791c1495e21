// The shapes and text that every view and panel is made of.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/ui/rect.hpp"
#include "app/ui/theme.hpp"

namespace warpwalk {

enum class Align : std::uint8_t { left, centre, right };

namespace draw {

void fill(Rect box, Colour colour, float radius = 0);
void outline(Rect box, Colour colour, float radius = 0, float thickness = 1);
void line(Vec2 from, Vec2 to, Colour colour, float thickness = 1);
/// A sharp line, one unit thick, along a whole side.
void rule_above(Rect box, Colour colour = theme::rule);
void rule_left_of(Rect box, Colour colour = theme::rule);
void path(std::span<const Vec2> points, Colour colour, float thickness, bool closed = false);
void convex(std::span<const Vec2> corners, Colour colour);
/// One level of a band.
struct Level {
  float y;
  float left;
  float right;
  Colour colour;
};
/// Its levels go downwards, and its sides and colour blend from each to the next. The sides are not
/// antialiased.
void band(std::span<const Level> levels);
void dot(Vec2 centre, float radius, Colour colour);
void ring(Vec2 centre, float radius, Colour colour, float thickness = 1);
/// Its tip is at `tip`, and it points along the unit vector `towards`.
void arrowhead(Vec2 tip, Vec2 towards, float size, Colour colour);
/// The red triangle of a finding.
void warning(Vec2 centre, float size, Colour colour = theme::finding);
void chevron(Vec2 centre, Vec2 towards, float size, Colour colour);
void image(unsigned texture, Rect box, Colour tint = rgb(0xFFFFFF));

/// A point on the S-curve from `from` to `to`, which is vertical at both ends.
Vec2 along_wire(Vec2 from, Vec2 to, float share);
void wire(Vec2 from, Vec2 to, Colour first_half, Colour second_half, float thickness);

float text_width(Font font, std::string_view text);
/// `at.y` is the middle of the line. Returns the x at which the text ends.
float text(Vec2 at, Font font, Colour colour, std::string_view text, Align align = Align::left);
/// Cuts the text short with an ellipsis if the box is too narrow.
float text_in(Rect box, Font font, Colour colour, std::string_view text, Align align = Align::left);
/// Breaks at spaces and line ends, and inside a word that is wider than a line.
std::vector<std::string_view> wrap(Font font, std::string_view text, float width);
/// Draws wrapped text at the top of `area`, and removes the used height from it.
void paragraph(Rect& area, Font font, Colour colour, std::string_view text, float line_height = 20);

/// During its lifetime, drawing and mouse input are clipped to the box.
class Clip {
 public:
  explicit Clip(Rect box);
  Clip(const Clip&) = delete;
  Clip& operator=(const Clip&) = delete;
  ~Clip();
};

}  // namespace draw
}  // namespace warpwalk
