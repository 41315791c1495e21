// Turns a camera into a projection.
#include "app/worker/camera.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace warpwalk {
namespace {

void aim(Projection& view, float yaw, float pitch) {
  const glm::vec3 forward(std::sin(yaw) * std::cos(pitch), -std::sin(pitch),
                          -std::cos(yaw) * std::cos(pitch));
  const glm::vec3 right(std::cos(yaw), 0, std::sin(yaw));
  view.forward = to_vector3(forward);
  view.right = to_vector3(right);
  view.down = to_vector3(glm::cross(forward, right));
}

/// Where some points are in a projection with a focal length of 1.
struct Coverage {
  glm::vec2 low{INFINITY};
  glm::vec2 high{-INFINITY};

  Coverage(const Projection& view, std::span<const glm::vec3> points) {
    for (const glm::vec3 point : points) {
      const Vector3 pixel = view.project(to_vector3(point));
      low = glm::min(low, {pixel.x, pixel.y});
      high = glm::max(high, {pixel.x, pixel.y});
    }
  }

  /// The focal length at which they fill a picture.
  float fit(glm::vec2 size) const {
    const glm::vec2 fits = size / glm::max(high - low, 0.04F);
    return std::min(fits.x, fits.y);
  }
};

}  // namespace

void Camera::orbit(glm::vec2 radians) {
  yaw += radians.x;
  pitch = std::clamp(pitch + radians.y, -1.55F, 1.55F);
}

void Camera::magnify(float factor, glm::vec2 anchor) {
  const float magnified = std::clamp(zoom * factor, 0.3F, 4000.0F);
  pan = anchor + (pan - anchor) * (magnified / zoom);
  zoom = magnified;
}

Projection Camera::projection(const Box& bounds, bool flat, int width, int height,
                              std::span<const glm::vec3> outline) const {
  Projection view{.centre = to_vector3(bounds.centre())};
  // In doubles, since the square of a float's extent may not fit a float.
  const double radius = glm::length(glm::dvec3(bounds.high) - glm::dvec3(bounds.low)) / 2;
  view.per_radius = radius > 1e-30 ? static_cast<float>(1 / radius) : 1;

  // The fit is that of the first view, so that the scene keeps its size as it turns.
  aim(view, flat ? 0 : Camera().yaw, flat ? 0 : Camera().pitch);
  std::array<glm::vec3, 8> corners{};
  for (int which = 0; which < 8; ++which) corners[which] = bounds.corner(which);
  const glm::vec2 size(width, height);
  Coverage covered(view, corners);
  float focal = covered.fit(size) * (flat ? 0.9F : 0.97F);
  if (const Coverage shape(view, outline); !outline.empty() && shape.fit(size) > 1.25F * focal) {
    covered = shape;
    focal = shape.fit(size) * 0.92F;
  }
  if (!flat) aim(view, yaw, pitch);
  view.focal = focal * zoom;
  const glm::vec2 centre =
      size / 2.0F + pan * size.y - (covered.low + covered.high) / 2.0F * view.focal;
  view.centre_x = centre.x;
  view.centre_y = centre.y;
  return view;
}

}  // namespace warpwalk
