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
  /// A point, or the middle of a triangle, that is drawn with its label.
  struct Item {
    int index = 0;
    int place = 0;  ///< In `order`.
    glm::vec3 position{0};
    Colour colour = 0;
    std::string number;  ///< What it is coloured by.
    bool dropped = false;
    std::vector<glm::vec3> corners;
  };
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
    int coloured_by = -1;     ///< A buffer, or -1 for colours by node.
    std::vector<Item> items;  ///< By place. Empty if there are too many to label.
    /// Of a small grid: each cell's `cell_begin` and `cell_end`, once those exist.
    std::vector<std::pair<Value, Value>> ranges;
    int dropped = 0;
    bool cropped = false;  ///< The first view leaves out some far points.

    bool is_searching() const { return !nodes.empty() && nodes.front().mark != Mark::unseen; }
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  Camera camera;
  float spread = 0;
  int width = 1;
  int height = 1;
  float scale = 1;  ///< Pixels per layout unit.
  std::string colour_by;
  /// Fits this box instead of the geometry, so that the view does not move while a point is
  /// dragged.
  std::optional<Box> framed;
  std::optional<Box> focus;  ///< Points outside it are dimmed.

  bool operator==(const SpaceQuery&) const = default;
  Answer answer(QueryContext& context) const;
  /// The point or triangle that is drawn at a pixel.
  std::optional<NamedCell> pick(QueryContext& context, glm::vec2 pixel) const;
};

/// Whether the node's points drop straight down from the space view onto the split view's wires.
inline bool joins_split(const SpaceQuery& query, const SpaceQuery::Answer& space,
                        const TreeNode& node) {
  return space.flat && !space.items.empty() && node.node.axis == 0 && query.camera == Camera() &&
         query.spread == 0 && !space.is_searching();
}

}  // namespace warpwalk
