// Draws labels over the space view's picture.
#include "app/views/space_labels.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "app/views/spatial_overlays.hpp"
#include "app/views/tree_marks.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

bool holds(const TreeNode& node, const SpaceQuery::Item& item) {
  return node.node.begin <= item.place && item.place < node.node.end;
}

bool step_writes(const Frame& frame, Role role) {
  return written_buffer(frame.timeline, frame.step, role) >= 0;
}

/// Text with a backing, so that it can be read over lines and points.
void draw_tag(Vec2 at, const std::string& text, Colour colour) {
  draw::fill(Rect::around(at, draw::text_width(Font::axis, text) + 8, 17),
             with_alpha(theme::canvas, 0.8F), theme::cell_radius);
  draw::text(at, Font::axis, colour, text, Align::centre);
}

/// In a flat scene: the numbers at the sides of a cell, outside the root's.
void draw_cell_limits(const Frame& frame, const OverlayPainter& overlay, const Box& root,
                      const TreeNode& node) {
  const Vec2 low = overlay.project(node.cell.low);
  const Vec2 high = overlay.project(node.cell.high);
  if (low.y - high.y < 16) return;
  for (const glm::vec3& corner : {node.cell.low, node.cell.high}) {
    draw::text({overlay.project(root.low).x - 16, overlay.project(corner).y}, Font::axis,
               theme::secondary, coordinate_text(frame, node.cell, 1, corner.y), Align::right);
  }
  if (frame.link) return;  // The selection has its own note there.
  const Vec2 label(overlay.project(root.high).x + 16, (low.y + high.y) / 2);
  draw::line({high.x, label.y}, label - Vec2(4, 0), with_alpha(theme::text, 0.45F));
  draw::text(label, Font::label, theme::text, fmt::format("node {}", node.id));
}

/// Where each item's disc goes, by index. Discs that would overlap are moved a little apart.
std::vector<Vec2> label_places(const OverlayPainter& overlay, const SpaceQuery::Answer& space,
                               float radius) {
  std::vector<Vec2> places(most_labelled_items, Vec2(NAN));
  for (const SpaceQuery::Item& item : space.items)
    places[item.index] = overlay.project(item.position);
  bool moved = true;
  for (int round = 0; round < 12 && std::exchange(moved, false); ++round) {
    for (std::size_t one = 0; one < places.size(); ++one) {
      for (std::size_t other = 0; other < one && !std::isnan(places[one].x); ++other) {
        const Vec2 apart = places[one] - places[other];
        const float distance = std::hypot(apart.x, apart.y);
        if (!(distance < 2 * radius - 0.5F)) continue;
        const auto angle = static_cast<float>(one + other);
        const Vec2 away =
            distance > 0.01F ? apart / distance : Vec2(std::cos(angle), std::sin(angle));
        places[one] += away * (radius - distance / 2);
        places[other] -= away * (radius - distance / 2);
        moved = true;
      }
    }
  }
  return places;
}

/// The place beside a disc that is furthest from all that is `taken`.
Vec2 free_corner(std::span<const Vec2> places, int index, float radius,
                 std::span<const Vec2> taken) {
  Vec2 best = places[index];
  float most_room = -1;
  for (const Vec2 side : {Vec2(1, -1), Vec2(-1, -1), Vec2(1, 1), Vec2(-1, 1)}) {
    const Vec2 corner = places[index] + side * Vec2(radius + 7, radius);
    float room = radius + 10;
    for (const Vec2 other : taken) room = std::min(room, glm::distance(corner, other));
    if (room <= most_room) continue;
    best = corner;
    most_room = room;
  }
  return best;
}

/// Arrows from each point to the next in `order`.
void draw_order(const Frame& frame, std::span<const Vec2> places, const SpaceQuery::Answer& space,
                float radius) {
  const auto shown =
      static_cast<std::size_t>(forward_blend(frame) * static_cast<float>(space.items.size()));
  for (std::size_t at = 1; at < shown; ++at) {
    const Vec2 from = places[space.items[at - 1].index];
    const Vec2 to = places[space.items[at].index];
    if (!(glm::distance(from, to) > 2 * radius + 6)) continue;
    const Vec2 towards = glm::normalize(to - from);
    draw::line(from, to - towards * (radius + 4), with_alpha(theme::write, 0.7F), 1.2F);
    draw::arrowhead(to - towards * (radius + 1), towards, 7, theme::write);
  }
}

/// Numbers the cells in view, of a grid that has one layer.
void number_layer(const OverlayPainter& overlay, Rect area, const GridOverlay& grid) {
  const glm::ivec2 last(grid.sides[0] - 1, grid.sides[1] - 1);
  const auto steps_at = [&](Vec2 at) {
    const glm::dvec2 place =
        glm::dvec2(overlay.unproject(at, glm::vec3(0))) - glm::dvec2(grid.low[0], grid.low[1]);
    return glm::ivec2(glm::clamp(place / grid.cell, glm::dvec2(0), glm::dvec2(last)));
  };
  const glm::ivec2 from = overlay.is_flat() ? steps_at({area.left, area.bottom}) : glm::ivec2(0);
  const glm::ivec2 to = overlay.is_flat() ? steps_at({area.right, area.top}) : last;
  for (int y = from.y; y <= to.y; ++y) {
    for (int x = from.x; x <= to.x; ++x) {
      const int id = x + grid.sides[0] * y;
      const Box cell = grid_cell(grid, id);
      draw::text(overlay.project({cell.low.x, cell.high.y, cell.low.z}) + Vec2(4, 10), Font::axis,
                 theme::muted, std::to_string(id));
    }
  }
}

}  // namespace

void draw_focus(const Frame& frame, const OverlayPainter& overlay, Rect area,
                const Reply<SpaceQuery>& space, const TreeNode& node) {
  if (space.query->spread > 0) return;
  if (node.id > 0 || !space->items.empty())
    overlay.box(node.cell, with_alpha(theme::text, overlay.is_flat() ? 1 : 0.7F), theme::wire);
  if (space->items.empty() || frame.timeline.find(Role::points) < 0) return;
  if (overlay.is_flat()) draw_cell_limits(frame, overlay, space->bounds, node);
  if (!node.has_axis() || !overlay.is_flat()) return;
  const bool joined = joins_split(*space.query, *space, node) && is_view_shown(frame, "split");
  const bool chosen_now = node.node.left < 0 && step_writes(frame, Role::nodes);
  const int axis = node.node.axis;
  for (const SpaceQuery::Item& item : space->items) {
    if (!holds(node, item)) continue;
    glm::vec3 foot = node.cell.low;
    foot[axis] = item.position[axis];
    const Vec2 from = overlay.project(item.position);
    const Vec2 to = glm::mix(from, overlay.project(foot), chosen_now ? forward_blend(frame) : 1);
    const Colour colour = mix(item.colour, rgb(0x000000), theme::is_light ? 0.35F : 0);
    draw::line(from, to, with_alpha(colour, 0.6F), 1.2F);
    if (joined)
      draw::line(overlay.project(foot), {to.x, area.bottom}, with_alpha(colour, 0.45F), 1.2F);
    draw::dot(to, 3.5F, colour);
  }
  if (!joined || !node.has_plane()) return;
  const Vec2 cut = overlay.project({node.node.split, node.cell.low.y, 0});
  draw::line(cut, {cut.x, area.bottom}, with_alpha(theme::write, 0.7F), 2);
}

std::optional<int> draw_items(const Frame& frame, const OverlayPainter& overlay, Rect area,
                              const SpaceQuery::Answer& space, const TreeNode* focus, Vec2 mouse) {
  if (space.items.empty()) return std::nullopt;
  if (frame.timeline.find(Role::points) < 0) {
    if (space.items.size() > 26) return std::nullopt;
    for (const SpaceQuery::Item& item : space.items) {
      for (std::size_t at = 0; at < item.corners.size(); ++at)
        overlay.line(item.corners[at], item.corners[(at + 1) % item.corners.size()],
                     with_alpha(theme::secondary, 0.6F), 1);
    }
    if (area.height() < 200) return std::nullopt;
    const std::vector<Vec2> places = label_places(overlay, space, 9);
    for (const SpaceQuery::Item& item : space.items) {
      draw_tag(places[item.index] + Vec2(13, -11), item_label(frame, item.index), theme::text);
    }
    return std::nullopt;
  }
  const float room =
      std::min(area.width(), area.height()) / std::sqrt(static_cast<float>(space.items.size()));
  const float radius = std::clamp(room * 0.15F, 8.0F, 13.0F);
  const std::vector<Vec2> places = label_places(overlay, space, radius);
  if (frame.run_info.overlays.lattice && step_writes(frame, Role::order) &&
      !step_writes(frame, Role::per_item))
    draw_order(frame, places, space, radius);
  // The finished tree is shown whole, unless something is selected.
  const bool dims = focus != nullptr && (frame.link || frame.step < frame.run_info.steps());
  const auto is_dim = [&](const SpaceQuery::Item& item) { return dims && !holds(*focus, item); };
  std::vector<SpaceQuery::Item> items = space.items;
  std::erase_if(items, [&](const SpaceQuery::Item& item) {
    return !area.inset(-20, -20).contains(overlay.project(item.position));
  });
  std::ranges::stable_sort(items, {}, [&](const SpaceQuery::Item& item) {
    return std::tuple(is_item_selected(frame, item.index), !is_dim(item),
                      overlay.length_of(1, item.position));
  });
  std::optional<int> pointed;
  std::vector<Vec2> taken = places;
  for (const SpaceQuery::Item& item : items) {
    const Vec2 exact = overlay.project(item.position);
    if (glm::distance(exact, places[item.index]) < radius) continue;
    draw::line(exact, places[item.index], theme::muted);
    draw::dot(exact, 2, item.colour);
  }
  for (const SpaceQuery::Item& item : items) {
    const Vec2 at = places[item.index];
    if (glm::distance(at, mouse) <= radius + 1) pointed = item.index;
    draw::dot(at, radius + 1, theme::canvas);
    draw_item(
        frame, at, radius, item.index,
        item.dropped ? theme::rule : mix(theme::canvas, item.colour, is_dim(item) ? 0.4F : 1));
  }
  for (const SpaceQuery::Item& item : items) {
    const Vec2 corner = free_corner(places, item.index, radius, taken);
    taken.push_back(corner);
    if (item.dropped) {
      for (const float side : {-5.0F, 5.0F})
        draw::line(corner + Vec2(side, -5), corner + Vec2(-side, 5), theme::write, 2.2F);
    } else if (items.size() <= 32 && !item.number.empty()) {
      draw_tag(corner, item.number,
               step_writes(frame, Role::per_item) ? theme::write : theme::text);
    }
  }
  return pointed;
}

void draw_grid_cells(const Frame& frame, const OverlayPainter& overlay, Rect area,
                     const GridOverlay& grid, const SpaceQuery::Answer& space) {
  const auto [nx, ny, nz] = grid.sides;
  const int count = nx * ny * nz;
  const Box first = grid_cell(grid, 0);
  const float side = overlay.length_of(static_cast<float>(grid.cell), first.low);
  const bool numbers_all = nz == 1 && (overlay.is_flat() || count <= 400) &&
                           side >= draw::text_width(Font::axis, std::to_string(count)) + 12;
  const Colour colour = step_writes(frame, Role::cell_begin) ? theme::write : theme::read;
  const auto text = [](const Value& place) {
    return place.is_unwritten() ? "–" : std::to_string(place.as<int>());
  };
  for (int id = 0; id < std::min(static_cast<int>(space.ranges.size()), count); ++id) {
    const auto& [begin, end] = space.ranges[id];
    const Box cell = grid_cell(grid, id);
    const bool occupied = !begin.is_unwritten() && begin.as<int>() < end.as<int>();
    if (occupied && overlay.is_flat()) overlay.fill(cell, with_alpha(colour, 0.14F));
    if (occupied && !overlay.is_flat()) overlay.box(cell, with_alpha(colour, 0.55F), 1.2F);
    if (numbers_all && side >= 52)
      draw::text(overlay.project({cell.high.x, cell.low.y, cell.low.z}) + Vec2(-5, -10), Font::tiny,
                 occupied || colour == theme::write ? colour : theme::faint,
                 fmt::format("{}:{}", text(begin), text(end)), Align::right);
  }
  if (numbers_all) return number_layer(overlay, area, grid);
  // The ends of the first row, column and layer show how the numbers run.
  std::vector<Vec2> taken;
  for (const int id : std::set{0, nx - 1, nx * (ny - 1), nx * ny * (nz - 1), count - 1}) {
    Box cell = grid_cell(grid, id);
    if (overlay.is_flat()) cell.high.z = cell.low.z;
    Vec2 at = overlay.project(cell.centre());
    if (side < 40) at.y += (side / 2 + 10) * (at.y < area.top + side + 20 ? 1.0F : -1.0F);
    if (std::ranges::any_of(taken,
                            [&](Vec2 other) { return Rect::around(other, 150, 36).contains(at); }))
      continue;
    taken.push_back(at);
    overlay.box(cell, theme::muted, 1);
    draw_tag(at, "cell " + format_count(id), theme::secondary);
  }
}

}  // namespace warpwalk
