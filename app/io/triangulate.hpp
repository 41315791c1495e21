// Splits a face of a mesh into triangles that lie inside its outline.
#pragma once

#include <glm/vec3.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace warpwalk {

/// The time for a concave face grows with the square of its corners.
constexpr std::size_t most_concave_corners = 4096;

enum class FaceResult { inside_outline, crosses_itself, too_many_corners };

/// Sets `triangles` to three indices into `face` for each triangle, with the winding of the face.
/// They are a fan around the first corner unless the face is concave and can be split.
FaceResult triangulate(std::span<const glm::dvec3> face, std::vector<std::size_t>& triangles);

}  // namespace warpwalk
