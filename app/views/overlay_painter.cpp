// Projects the scene's shapes as the device projects its points.
#include "app/views/overlay_painter.hpp"

namespace warpwalk {

Vec2 OverlayPainter::project(glm::vec3 point) const {
  const Vector3 pixel = projection_.project(to_vector3(point));
  return box_.corner() + Vec2(pixel.x, pixel.y) * per_pixel_;
}

glm::vec3 OverlayPainter::unproject(Vec2 at, glm::vec3 like) const {
  const Vec2 pixel = to_pixel(at);
  const Vector3 point =
      projection_.unproject({pixel.x, pixel.y, projection_.project(to_vector3(like)).z});
  return {point.x, point.y, flat_ ? 0 : point.z};
}

float OverlayPainter::length_of(float length, glm::vec3 where) const {
  return length * projection_.per_radius * projection_.focal /
         projection_.project(to_vector3(where)).z * per_pixel_.y;
}

void OverlayPainter::line(glm::vec3 from, glm::vec3 to, Colour colour, float thickness) const {
  // A point behind the camera cannot be projected, so a line is clipped just in front of it.
  constexpr float nearest = 0.2F;
  const float start = projection_.project(to_vector3(from)).z;
  const float end = projection_.project(to_vector3(to)).z;
  if (start < nearest && end < nearest) return;
  const glm::vec3 cut = start < nearest || end < nearest
                            ? glm::mix(from, to, (nearest - start) / (end - start))
                            : from;
  draw::line(project(start < nearest ? cut : from), project(end < nearest ? cut : to), colour,
             thickness);
}

void OverlayPainter::box(const Box& box, Colour colour, float thickness) const {
  const int corners = flat_ ? 4 : 8;
  for (int corner = 0; corner < corners; ++corner) {
    for (int bit = 1; bit < corners; bit *= 2) {
      if ((corner & bit) == 0)
        line(box.corner(corner), box.corner(corner | bit), colour, thickness);
    }
  }
}

void OverlayPainter::fill(const Box& box, Colour colour) const {
  const Vec2 low = project(box.low);
  const Vec2 high = project(box.corner(3));
  draw::fill({low.x, high.y, high.x, low.y}, colour);
}

void OverlayPainter::plane(const Box& box, int axis, float position, float share, Colour edge,
                           Colour face, float thickness) const {
  Box cut{glm::mix(box.centre(), box.low, share), glm::mix(box.centre(), box.high, share)};
  cut.low[axis] = cut.high[axis] = position;
  if (flat_) return line(cut.low, cut.high, edge, thickness);
  const int across = 1 << (axis + 1) % 3;
  const int along = 1 << (axis + 2) % 3;
  const std::array corners = {project(cut.corner(0)), project(cut.corner(across)),
                              project(cut.corner(across | along)), project(cut.corner(along))};
  draw::convex(corners, face);
  for (std::size_t side = 0; side < corners.size(); ++side)
    draw::line(corners[side], corners[(side + 1) % 4], edge, thickness);
}

void OverlayPainter::compass(Vec2 centre) const {
  for (int axis = 0; axis < (flat_ ? 2 : 3); ++axis) {
    const Vec2 towards(projection_.right[axis], projection_.down[axis]);
    draw::line(centre, centre + towards * 22.0F, theme::muted, 1.2F);
    draw::text(centre + towards * 32.0F, Font::axis, theme::secondary, axis_names[axis],
               Align::centre);
  }
}

}  // namespace warpwalk
