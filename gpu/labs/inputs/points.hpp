// Makes a lab's buffer of points, from the user's data or from a generator.
#pragma once

#include <string>
#include <vector>

#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// The names of the generators, with `first` in front.
std::vector<std::string> point_distributions(const std::string& first = "torus-knot");

/// Adds `points`. Loaded points keep their dimensions, but with `flat_is_3d` 2D points get z = 0.
void add_points(InputSetup& made, int dimensions, bool flat_is_3d = false);

/// The input's coordinates as floats, in groups of `dimensions`. If they are too far from the
/// origin for f32, they are moved, and `made.origin` is set.
std::vector<float> recentred_coordinates(InputSetup& made, int dimensions);

/// Passes a setting to the variant, with `origin` subtracted from its first `positions` points.
void derive_local(InputSetup& made, const char* setting, int positions);

}  // namespace warpwalk
