// Shapes that a run's settings add to the space view. They use the coordinates of the stored
// points.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace warpwalk {

/// A grid of equal cubes.
struct GridOverlay {
  std::array<double, 3> low{};
  double cell = 1;
  std::array<int, 3> sides{};
};

/// A point or a ray that a search starts from.
struct SearchOrigin {
  std::string setting;  ///< The setting that positions it. Dragging changes that setting.
  bool is_ray = false;
  /// A position, and then a ray's direction, of length 1. Empty if there is no search.
  std::vector<double> numbers;
};

struct SpatialOverlays {
  std::optional<GridOverlay> lattice;
  std::optional<SearchOrigin> search_origin;
};

}  // namespace warpwalk
