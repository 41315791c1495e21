// Turns a camera into a projection.
#include "app/worker/camera.hpp"

#include <algorithm>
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

Projection Camera::projection(const Box& bounds, bool flat, int width, int height) const {
  Projection view{.centre = to_vector3(bounds.centre())};
  // In doubles, since the square of a float's extent may not fit a float.
  const double radius = glm::length(glm::dvec3(bounds.high) - glm::dvec3(bounds.low)) / 2;
  view.per_radius = radius > 1e-30 ? static_cast<float>(1 / radius) : 1;

  // The fit is that of the first view, so that the scene does not swell and shrink as it turns.
  aim(view, flat ? 0 : Camera().yaw, flat ? 0 : Camera().pitch);
  glm::vec2 reach(0.02F);
  for (int which = 0; which < 8; ++which) {
    const Vector3 corner = view.project(to_vector3(bounds.corner(which)));
    reach = glm::max(reach, glm::abs(glm::vec2(corner.x, corner.y)));
  }
  const glm::vec2 size(width, height);
  const glm::vec2 fit = size / 2.0F / reach;
  if (!flat) aim(view, yaw, pitch);
  view.focal = std::min(fit.x, fit.y) * (flat ? 0.94F : 0.99F) * zoom;
  view.centre_x = size.x / 2 + pan.x * size.y;
  view.centre_y = size.y / 2 + pan.y * size.y;
  return view;
}

}  // namespace warpwalk
