// Any number of points or triangles as a picture.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "gpu/analysis/statistics.hpp"
#include "gpu/raster/picture.hpp"
#include "gpu/raster/space_jobs.hpp"

namespace warpwalk {

struct SpaceDrawing {
  BufferView items;                ///< Points or triangles.
  const int* order = nullptr;      ///< As many as there are points; null for input order.
  std::optional<BufferView> kept;  ///< Indices. The points that it lacks are drawn as dropped.
  Vector3 focus_low{-INFINITY, -INFINITY, -INFINITY};
  Vector3 focus_high{INFINITY, INFINITY, INFINITY};
  const Node* nodes = nullptr;
  int node_count = 0;
  std::optional<Column> values;  ///< To colour by, instead of by node.
  Interval range;
  std::vector<Shift> shifts;
  Projection projection;
  int width = 1;
  int height = 1;
  float radius = 1;
  float cross_radius = 1;
};

Picture draw_space(Device& device, const SpaceDrawing& drawing);

/// The input index of the item that is seen nearest to a pixel, if any is within `reach` of it.
std::optional<int> pick_in_space(Device& device, const SpaceDrawing& drawing, int x, int y,
                                 int reach);

}  // namespace warpwalk
