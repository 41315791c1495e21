// Makes a lab's buffer of points, from the user's data or from a generator.
#pragma once

#include <string>
#include <vector>

#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// The names of the generators, with `first` in front.
std::vector<std::string> point_distributions(const std::string& first = "torus-knot");

/// Adds `points`. A loaded cloud has its own dimensions, unless `flat_is_3d` gives it a z of 0.
void add_points(InputSetup& made, int dimensions, bool flat_is_3d = false);

/// The input's coordinates as floats, in groups of `dimensions`. If they are too far from the
/// origin for f32, they are moved, and `made.origin` is set.
std::vector<float> recentred_coordinates(InputSetup& made, int dimensions);

/// Gives the variant a setting whose first `positions` triples are moved as the input was.
void derive_local(InputSetup& made, const char* setting, int positions);

}  // namespace warpwalk
