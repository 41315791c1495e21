// What the space view asks: a picture of the geometry, and the cells to draw over it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/state/queries/tree.hpp"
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
    int coloured_by = -1;  ///< A buffer, or -1 for colours by node.
  };
  static constexpr Rank rank = Rank::picture;
  static constexpr Life life = Life::step;

  Camera camera;
  float spread = 0;
  int width = 1;
  int height = 1;
  float scale = 1;  ///< Pixels to a unit of the layout.
  std::string colour_by;
  /// Frames this instead of the geometry, so that the view holds still while a point is dragged.
  std::optional<Box> framed;

  bool operator==(const SpaceQuery&) const = default;
  Answer answer(Scene& scene) const;
  /// The point or triangle that is drawn at a pixel.
  std::optional<NamedCell> pick(Scene& scene, glm::vec2 pixel) const;
};

/// Whether a buffer has one number for each point or triangle, in input order.
bool can_colour_space(const Script& script, int step, int buffer);

}  // namespace warpwalk
