// Outlines boxes of cells, and draws S-curves between panes.
#include "app/views/matrix/links.hpp"

#include <cmath>
#include <set>

#include "app/ui/draw.hpp"
#include "app/views/memory_marks.hpp"

namespace warpwalk {
namespace {

/// Two facing sides. `axis` is the one along which they are apart.
class Crossing {
 public:
  /// With `is_line`, it enters from the side if there is room, since a title is above each pane.
  Crossing(Rect from, Rect to, bool is_line = false) : from_(from), to_(to) {
    const Vec2 gap = glm::abs(to.centre() - from.centre()) - (to.size() + from.size()) / 2.0F;
    axis_ = gap.x > 2 * gap.y || (is_line && gap.x > 24) ? 0 : 1;
    sign_ = to.centre()[axis_] > from.centre()[axis_] ? 1 : -1;
  }

  int axis() const { return axis_; }
  Vec2 direction() const { return axis_ == 0 ? Vec2(sign_, 0) : Vec2(0, sign_); }

  /// `side` is -1 and 1 for the two edges, and 0 for the middle.
  Vec2 at(float share, float side) const {
    const Vec2 across = (axis_ == 0 ? Vec2(0, side) : Vec2(side, 0));
    const Vec2 start = from_.centre() + (direction() + across) * from_.size() / 2.0F;
    const Vec2 end = to_.centre() + (across - direction()) * to_.size() / 2.0F;
    return glm::mix(start, end, axis_ == 0 ? Vec2(share, ease(share)) : Vec2(ease(share), share));
  }

  std::vector<Vec2> curve(float side, int points) const {
    std::vector<Vec2> made;
    for (int point = 0; point <= points; ++point)
      made.push_back(at(static_cast<float>(point) / static_cast<float>(points), side));
    return made;
  }

 private:
  Rect from_;
  Rect to_;
  int axis_;
  float sign_;
};

constexpr float arrow_size = 8;

/// Leaves room for the arrowhead.
Crossing short_of(Rect from, Rect to, bool is_line = false) {
  return {from, to.inset(-arrow_size, -arrow_size), is_line};
}

}  // namespace

RangeSet cells_in(const MatrixPane& pane, const CellRanges& cells) {
  RangeSet own;
  const auto found = cells.find(pane.buffer);
  if (found == cells.end()) return own;
  for (const KeyRange range :
       found->second.within({pane.first, std::int64_t{pane.first} + pane.count}))
    own.add({range.begin - pane.first, range.end - pane.first});
  return own;
}

std::optional<Rect> outline_region(const MatrixPane& pane, const RangeSet& cells, Colour colour,
                                   float thickness) {
  constexpr int most_traced_cells = 2048;
  if (cells.empty()) return std::nullopt;
  const std::vector<CellBox> boxes = boxes_of(cells, pane.columns);
  const draw::Clip clip(pane.port.inset(-4, -4));
  if (boxes.size() > 1 && cells.count() <= most_traced_cells) {
    std::set<int> each;
    for (const KeyRange range : cells.ranges()) {
      for (std::int64_t cell = range.begin; cell < range.end; ++cell)
        each.insert(static_cast<int>(cell));
    }
    outline_cells(pane, each, colour);
  } else {
    for (const CellBox& box :
         std::span(boxes).first(std::min<std::size_t>(boxes.size(), most_traced_cells))) {
      const Rect around = pane.box(box).inset(-1, -1);
      draw::outline(around, theme::canvas, theme::cell_radius, thickness + 2);
      draw::outline(around, colour, theme::cell_radius, thickness);
    }
  }
  const Rect all = pane.box(bounds_of(boxes)).within(pane.port);
  return all.width() >= 0 && all.height() >= 0 ? std::optional(all) : std::nullopt;
}

void dim_outside(const MatrixPane& pane, CellBox kept) {
  const Rect all = pane.box({{0, 0}, pane.sides()}).within(pane.port);
  const Rect hole = pane.box(kept).within(all);
  // Dimming for a region that can hardly be seen would only hide the matrix.
  if (std::min(hole.width(), hole.height()) < 24) return;
  for (const Rect side : {Rect{all.left, all.top, all.right, hole.top},
                          Rect{all.left, hole.bottom, all.right, all.bottom},
                          Rect{all.left, hole.top, hole.left, hole.bottom},
                          Rect{hole.right, hole.top, all.right, hole.bottom}})
    draw::fill(side, with_alpha(theme::canvas, 0.5F));
}

void draw_ribbon(Rect from, Rect to, Colour colour) {
  const Crossing crossing(from, to);
  // Strips between whole coordinates leave no seams, as translucent polygons would.
  const int axis = crossing.axis();
  const float start = crossing.at(0, 0)[axis];
  const float end = crossing.at(1, 0)[axis];
  for (auto at = static_cast<int>(std::ceil(std::min(start, end)));
       static_cast<float>(at + 1) <= std::max(start, end); ++at) {
    const auto along = static_cast<float>(at);
    const float share = (along + 0.5F - start) / (end - start);
    const float low = crossing.at(share, -1)[1 - axis];
    const float high = crossing.at(share, 1)[1 - axis];
    draw::fill(axis == 0 ? Rect{along, low, along + 1, high} : Rect{low, along, high, along + 1},
               with_alpha(colour, 0.2F));
  }
  for (const float side : {-1.0F, 1.0F})
    draw::path(crossing.curve(side, 32), with_alpha(colour, 0.6F), 1);
  const Crossing middle = short_of(from, to);
  draw::path(middle.curve(0, 32), colour, 2);
  draw::arrowhead(middle.at(1, 0) + middle.direction() * arrow_size, middle.direction(), arrow_size,
                  colour);
}

void draw_dashed_arrow(Rect from, Rect to, Colour colour) {
  constexpr float dash = 5;
  const Crossing crossing = short_of(from, to, true);
  const auto pieces = static_cast<int>(glm::distance(crossing.at(0, 0), crossing.at(1, 0)) / dash);
  const std::vector<Vec2> points = crossing.curve(0, pieces | 1);
  for (std::size_t at = 0; at + 1 < points.size(); at += 2)
    draw::line(points[at], points[at + 1], colour, theme::wire);
  draw::arrowhead(points.back() + crossing.direction() * arrow_size, crossing.direction(),
                  arrow_size, colour);
}

std::optional<CellBox> inside_of_halo(const SharedTile& tile, int tile_columns,
                                      const MatrixPane& source, CellBox own) {
  // A cell past an edge may repeat the nearest one, so the commonest offset gives each its place.
  std::map<std::pair<int, int>, int> offsets;
  int loaded = 0;
  for (int index = 0; index < std::ssize(tile.origins); ++index) {
    const CellId origin = tile.origins[index];
    if (origin.buffer != source.buffer) continue;
    ++offsets[{origin.index % source.columns - index % tile_columns,
               origin.index / source.columns - index / tile_columns}];
    ++loaded;
  }
  if (loaded == 0) return std::nullopt;
  const auto [offset, count] =
      *std::ranges::max_element(offsets, {}, [](const auto& entry) { return entry.second; });
  const glm::ivec2 shift(offset.first, offset.second);
  const CellBox inside{own.begin - shift, own.end - shift};
  const glm::ivec2 sides(tile_columns, std::ssize(tile.origins) / tile_columns);
  const bool is_within = glm::all(glm::greaterThanEqual(inside.begin, glm::ivec2(0))) &&
                         glm::all(glm::lessThanEqual(inside.end, sides));
  return is_within && count > own.size().x * own.size().y ? std::optional(inside) : std::nullopt;
}

}  // namespace warpwalk
