// Records the shapes and text that `draw` makes in a frame, as SVG.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/ui/draw.hpp"

namespace warpwalk {

class Svg {
 public:
  /// A thickness of 0 fills.
  struct Paint {
    Colour colour;
    float thickness = 0;
  };

  /// It records during its lifetime.
  Svg();
  Svg(const Svg&) = delete;
  Svg& operator=(const Svg&) = delete;
  ~Svg();

  /// Null if nothing is being recorded.
  static Svg* recording();

  void rectangle(Rect box, float radius, Paint paint);
  void circle(Vec2 centre, float radius, Paint paint);
  void polyline(std::span<const Vec2> points, bool closed, Paint paint);
  /// The text keeps its `width` even if the viewer substitutes another font.
  void text(Vec2 baseline, float width, Font font, Colour colour, std::string_view words);
  void image(unsigned texture, Rect box);
  void begin_clip(Rect box);
  void end_clip();

  /// The frame must have ended, so that its textures are filled.
  std::string document(Vec2 size, glm::ivec2 pixels) const;

 private:
  std::string body_;
  /// Each texture, with its position in the body.
  std::vector<std::pair<std::size_t, unsigned>> textures_;
};

/// "#1f2530", without its alpha.
std::string css_colour(Colour colour);

}  // namespace warpwalk
