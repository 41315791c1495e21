// The camera projection, shared by the device's pictures and the shapes drawn over them.
#pragma once

#include "gpu/model/element.hpp"

namespace warpwalk {

struct Vector3 {
  float x = 0;
  float y = 0;
  float z = 0;

  bool operator==(const Vector3&) const = default;
  WARPWALK_BOTH float operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  WARPWALK_BOTH Vector3 operator+(Vector3 b) const { return {x + b.x, y + b.y, z + b.z}; }
  WARPWALK_BOTH Vector3 operator-(Vector3 b) const { return {x - b.x, y - b.y, z - b.z}; }
  WARPWALK_BOTH Vector3 operator*(float factor) const {
    return {x * factor, y * factor, z * factor};
  }
  WARPWALK_BOTH float dot(Vector3 b) const { return x * b.x + y * b.y + z * b.z; }
  WARPWALK_BOTH Vector3 cross(Vector3 b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
};

/// The camera stays outside the scene and zooming only narrows the view, so nothing is clipped.
struct Projection {
  static constexpr float distance = 4.5F;  ///< From the camera to the centre, in scene radii.

  Vector3 centre;
  float per_radius = 1;
  Vector3 right;
  Vector3 down;
  Vector3 forward;
  float focal = 1;  ///< This, `centre_x` and `centre_y` are in pixels.
  float centre_x = 0;
  float centre_y = 0;

  bool operator==(const Projection&) const = default;

  /// Returns x and y in pixels, and the depth in scene radii.
  WARPWALK_BOTH Vector3 project(Vector3 point) const {
    const Vector3 offset = (point - centre) * per_radius;
    const float depth = offset.dot(forward) + distance;
    const float scale = focal / depth;
    return {centre_x + offset.dot(right) * scale, centre_y + offset.dot(down) * scale, depth};
  }

  WARPWALK_BOTH Vector3 unproject(Vector3 pixel) const {
    const float scale = pixel.z / focal;
    const Vector3 offset = right * ((pixel.x - centre_x) * scale) +
                           down * ((pixel.y - centre_y) * scale) + forward * (pixel.z - distance);
    return centre + offset * (1 / per_radius);
  }
};

}  // namespace warpwalk
