// Draws lines, boxes and planes of the scene over the space view's picture.
#pragma once

#include <array>

#include "app/ui/draw.hpp"
#include "app/worker/camera.hpp"

namespace warpwalk {

class OverlayPainter {
 public:
  /// The projection is onto a picture of `pixels`, which fills `box`.
  OverlayPainter(const Projection& projection, Vec2 pixels, Rect box, bool flat)
      : projection_(projection), per_pixel_(box.size() / pixels), box_(box), flat_(flat) {}

  bool is_flat() const { return flat_; }
  /// Whether the camera looks towards the high end of an axis.
  bool looks_up(int axis) const { return projection_.forward[axis] > 0; }
  Vec2 project(glm::vec3 point) const;
  /// The point of the scene under `at` that is as far from the camera as `like`.
  glm::vec3 unproject(Vec2 at, glm::vec3 like) const;
  Vec2 to_pixel(Vec2 at) const { return (at - box_.corner()) / per_pixel_; }
  /// How long something at `where` is on the screen.
  float length_of(float length, glm::vec3 where) const;

  void line(glm::vec3 from, glm::vec3 to, Colour colour, float thickness) const;
  void box(const Box& box, Colour colour, float thickness) const;
  /// The face of a box that a flat scene shows.
  void fill(const Box& box, Colour colour) const;
  /// The cut through a box at `position` along `axis`, grown from its middle to `share` of its
  /// size.
  void plane(const Box& box, int axis, float position, float share, Colour edge, Colour face,
             float thickness) const;
  /// Which way x, y and z point.
  void compass(Vec2 centre) const;

 private:
  Projection projection_;
  Vec2 per_pixel_;
  Rect box_;
  bool flat_;
};

inline constexpr std::array axis_names = {"x", "y", "z"};

}  // namespace warpwalk
