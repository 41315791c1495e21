// What the space view asks: a picture of the geometry, and the cells to draw over it.
#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "app/worker/queries/tree.hpp"
#include "gpu/raster/picture.hpp"

namespace warpwalk {

struct SpaceQuery {
  struct Answer {
    std::shared_ptr<const Picture> picture;
    Projection projection;
    Box bounds;
    bool flat = false;
    std::vector<TreeNode> nodes;
    /// The boxes that the step reads or writes, each with its node's place in `nodes`.
    std::vector<std::pair<int, Box>> measured;
    std::vector<Box> part_boxes;  ///< A sample of the triangles' boxes, if the step writes them.
    std::vector<std::vector<glm::vec3>> picks;  ///< The corners of what a search has found.
    float reach = INFINITY;
    int coloured_by = -1;  ///< A buffer, or -1 for colours by node.
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  Camera camera;
  float spread = 0;
  int width = 1;
  int height = 1;
  float scale = 1;  ///< Pixels to a unit of the layout.
  std::string colour_by;
  /// Frames this instead of the geometry, so that the view holds still while a point is dragged.
  std::optional<Box> framed;
  std::optional<Box> focus;  ///< Points outside it are dimmed.

  bool operator==(const SpaceQuery&) const = default;
  Answer answer(QueryContext& context) const;
  /// The point or triangle that is drawn at a pixel.
  std::optional<NamedCell> pick(QueryContext& context, glm::vec2 pixel) const;
};

}  // namespace warpwalk
