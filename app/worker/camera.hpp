// The space view's camera, in units that do not depend on the size of the scene.
#pragma once

#include <glm/glm.hpp>
#include <span>

#include "gpu/raster/projection.hpp"

namespace warpwalk {

struct Box {
  glm::vec3 low{0};
  glm::vec3 high{0};

  bool operator==(const Box&) const = default;
  glm::vec3 centre() const { return low / 2.0F + high / 2.0F; }
  /// The bits of `which` choose the high side of x, y and z.
  glm::vec3 corner(int which) const {
    return {(which & 1) != 0 ? high.x : low.x, (which & 2) != 0 ? high.y : low.y,
            (which & 4) != 0 ? high.z : low.z};
  }
  Box moved(glm::vec3 offset) const { return {low + offset, high + offset}; }
};

inline Vector3 to_vector3(glm::vec3 point) { return {point.x, point.y, point.z}; }

struct Camera {
  float yaw = -0.42F;  ///< In radians, as `pitch` is.
  float pitch = 0.36F;
  float zoom = 1;
  glm::vec2 pan{0};  ///< In heights of the picture.

  bool operator==(const Camera&) const = default;

  void orbit(glm::vec2 radians);
  /// Keeps the spot at `anchor`, in heights from the picture's centre, in its place.
  void magnify(float factor, glm::vec2 anchor);

  /// A `flat` scene is seen from straight in front. At a zoom of 1, `bounds` fill the picture,
  /// or else the `outline` of a shape in them does, if that is much smaller.
  Projection projection(const Box& bounds, bool flat, int width, int height,
                        std::span<const glm::vec3> outline = {}) const;
};

}  // namespace warpwalk
