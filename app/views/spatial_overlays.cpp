// Draws grids and searches over the space view's picture, and moves a search's start.
#include "app/views/spatial_overlays.hpp"

#include <fmt/core.h>

#include <cmath>

#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

glm::vec3 triple(const std::vector<double>& numbers, int first) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

glm::vec3 corner_of(const GridOverlay& lattice, glm::ivec3 steps) {
  return glm::dvec3(lattice.low[0], lattice.low[1], lattice.low[2]) +
         glm::dvec3(steps) * lattice.cell;
}

glm::ivec3 sides_of(const GridOverlay& lattice) {
  return {lattice.sides[0], lattice.sides[1], lattice.sides[2]};
}

/// Every line of a block of cells.
void draw_cubes(const OverlayPainter& overlay, const Box& box, glm::ivec3 sides, Colour colour) {
  if (overlay.is_flat()) sides.z = 1;
  for (int axis = 0; axis < (overlay.is_flat() ? 2 : 3); ++axis) {
    const int first = (axis + 1) % 3;
    const int second = (axis + 2) % 3;
    for (int line = 0; line < (sides[first] + 1) * (sides[second] + 1); ++line) {
      glm::ivec3 steps(0);
      steps[first] = line % (sides[first] + 1);
      steps[second] = line / (sides[first] + 1);
      if (overlay.is_flat() && steps.z > 0) continue;
      const glm::vec3 from = glm::mix(box.low, box.high, glm::vec3(steps) / glm::vec3(sides));
      glm::vec3 to = from;
      to[axis] = box.high[axis];
      overlay.line(from, to, colour, 1);
    }
  }
}

/// The query point; or a ray's origin, and a point on it as far off as the middle of the scene.
std::vector<glm::vec3> handles_of(const SearchOrigin& search_origin, const Box& bounds) {
  if (search_origin.numbers.empty()) return {};
  const glm::vec3 origin = triple(search_origin.numbers, 0);
  if (!search_origin.is_ray) return {origin};
  const float reach =
      std::max(glm::distance(origin, bounds.centre()), glm::distance(bounds.low, bounds.high) / 8);
  return {origin, origin + triple(search_origin.numbers, 3) * reach};
}

void place_search(Frame& frame, const std::vector<glm::vec3>& handles, bool flat) {
  const std::array<double, 3> origin = frame.run_info.origin.value_or(std::array<double, 3>{});
  std::string text;
  for (int axis = 0; axis < (flat ? 2 : 3); ++axis)
    text +=
        fmt::format("{:.{}g},", handles[0][axis] + origin[axis], frame.run_info.origin ? 12 : 5);
  for (int axis = 0; axis < 3 && handles.size() > 1; ++axis)
    text += fmt::format("{:.4g},", handles[1][axis] - handles[0][axis]);
  text.pop_back();
  if (frame.is_current()) frame.state.change(frame.run_info.overlays.search_origin->setting, text);
}

void draw_marked_cells(const OverlayPainter& overlay, Rect area, const SpaceQuery::Answer& space) {
  std::array<int, Mark::pruning + 1> counts{};
  for (const int mark : {Mark::pruned, Mark::visited, Mark::present, Mark::pruning}) {
    for (const TreeNode& node : space.nodes) {
      if (node.mark != mark) continue;
      ++counts[mark];
      if (mark == Mark::visited && node.node.left >= 0) continue;
      if (overlay.is_flat() && mark != Mark::present) {
        overlay.fill(node.cell, mark != Mark::visited ? with_alpha(theme::canvas, 0.66F)
                                                      : with_alpha(theme::read, 0.12F));
      }
      overlay.box(node.cell, mark_colour(mark), mark >= Mark::present ? 2 : 1.1F);
    }
  }
  Vec2 at(area.left + theme::view_padding, area.top + 10);
  for (const auto& [mark, word] : {std::pair(Mark::present, "here"),
                                   {Mark::pruning, "too far"},
                                   {Mark::visited, "visited"},
                                   {Mark::pruned, "pruned"}}) {
    if (counts[mark] == 0) continue;
    draw::outline(Rect::around(at + Vec2(5, 0), 10, 10), mark_colour(mark), 0, theme::wire);
    draw::text(
        at + Vec2(18, 0), Font::label, theme::secondary,
        mark >= Mark::present ? word : fmt::format("{} {}", format_count(counts[mark]), word));
    at.y += 20;
  }
}

}  // namespace

void draw_lattice(const OverlayPainter& overlay, const GridOverlay& lattice) {
  constexpr int most_lines = 64;
  const glm::ivec3 sides = sides_of(lattice);
  const Box whole{corner_of(lattice, glm::ivec3(0)), corner_of(lattice, sides)};
  overlay.box(whole, theme::faint, 1);
  if (!overlay.is_flat() && glm::all(glm::lessThanEqual(sides, glm::ivec3(5))))
    return draw_cubes(overlay, whole, sides, theme::raised);
  const int every = (std::max({sides.x, sides.y, sides.z}) - 1) / most_lines + 1;
  for (int wall = overlay.is_flat() ? 2 : 0; wall < 3; ++wall) {
    for (const int axis : {(wall + 1) % 3, (wall + 2) % 3}) {
      Box line = whole;
      line.low[wall] = line.high[wall] =
          overlay.looks_up(wall) && !overlay.is_flat() ? whole.high[wall] : whole.low[wall];
      for (int step = every; step < sides[axis]; step += every) {
        line.low[axis] = line.high[axis] = corner_of(lattice, glm::ivec3(step))[axis];
        overlay.line(line.low, line.high,
                     overlay.is_flat() && every == 1 ? theme::raised : theme::rule, 1);
      }
    }
  }
}

Box grid_cell(const GridOverlay& lattice, int id) {
  const glm::ivec3 sides = sides_of(lattice);
  const glm::ivec3 steps(id % sides.x, id / sides.x % sides.y, id / sides.x / sides.y);
  return {corner_of(lattice, steps), corner_of(lattice, steps + 1)};
}

Box cells_around(const GridOverlay& lattice, glm::vec3 point, int reach) {
  glm::ivec3 steps;
  for (int axis = 0; axis < 3; ++axis)
    steps[axis] = static_cast<int>(std::clamp((point[axis] - lattice.low[axis]) / lattice.cell, 0.0,
                                              lattice.sides[axis] - 1.0));
  return {corner_of(lattice, glm::max(steps - reach, 0)),
          corner_of(lattice, glm::min(steps + reach + 1, sides_of(lattice)))};
}

void draw_neighbourhood(const OverlayPainter& overlay, const GridOverlay& lattice,
                        glm::vec3 point) {
  const Box around = cells_around(lattice, point, 1);
  draw_cubes(overlay, around,
             glm::clamp(glm::round((around.high - around.low) / static_cast<float>(lattice.cell)),
                        1.0F, 3.0F),
             with_alpha(theme::read, 0.35F));
  overlay.box(around, theme::read, theme::wire);
  overlay.box(cells_around(lattice, point, 0), theme::selection, theme::wire);
}

Colour mark_colour(int mark) {
  return mark >= Mark::present ? theme::write : mark == Mark::visited ? theme::read : theme::faint;
}

void draw_search(const Frame& frame, const OverlayPainter& overlay, Rect area,
                 const SpaceQuery::Answer& space) {
  const std::optional<SearchOrigin>& search_origin = frame.run_info.overlays.search_origin;
  if (!search_origin || search_origin->numbers.empty()) return;
  draw_marked_cells(overlay, area, space);
  const std::vector<glm::vec3> handles = handles_of(*search_origin, space.bounds);
  const Vec2 start = overlay.project(handles[0]);
  for (const std::vector<glm::vec3>& found : space.picks) {
    for (std::size_t corner = 0; corner < found.size() && found.size() > 1; ++corner)
      overlay.line(found[corner], found[(corner + 1) % found.size()], theme::selection, 2);
    if (found.size() > 1) continue;
    draw::line(start, overlay.project(found[0]), with_alpha(theme::selection, 0.5F));
    draw::dot(overlay.project(found[0]), 3, theme::selection);
  }
  if (search_origin->is_ray) {
    const glm::vec3 direction = triple(search_origin->numbers, 3);
    const float whole =
        glm::distance(handles[0], handles[1]) + glm::distance(space.bounds.low, space.bounds.high);
    const glm::vec3 end = handles[0] + direction * std::min(space.reach, whole);
    overlay.line(handles[0], handles[0] + direction * whole, with_alpha(theme::selection, 0.3F), 1);
    overlay.line(handles[0], end, theme::selection, 2);
    if (space.reach < whole) draw::dot(overlay.project(end), 4, theme::write);
    draw::ring(overlay.project(handles[1]), 6, theme::selection, theme::wire);
  } else if (const float radius = overlay.length_of(space.reach, handles[0]);
             radius > 0 && radius < 1e5F) {
    draw::dot(start, radius, with_alpha(theme::selection, 0.07F));
    draw::ring(start, radius, theme::selection, theme::wire);
  }
  draw::dot(start, 6.5F, theme::canvas);
  draw::dot(start, 4.5F, theme::write);
}

void toggle_search(Frame& frame, const Box& bounds) {
  const SearchOrigin& search_origin = *frame.run_info.overlays.search_origin;
  if (!frame.is_current() || !frame.run_info.can.editable) return;
  if (!search_origin.numbers.empty()) return frame.state.change(search_origin.setting, "");
  const auto within = [&](glm::vec3 shares) { return glm::mix(bounds.low, bounds.high, shares); };
  const float depth = glm::distance(bounds.low, bounds.high);
  const bool flat = frame.timeline.primary_buffer().type.field_count() == 2;
  place_search(frame,
               search_origin.is_ray
                   ? std::vector{within({0.1F, 0.7F, 1}) + glm::vec3(0, 0, 0.1F * depth),
                                 within({0.62F, 0.35F, 0.6F})}
                   : std::vector{within({0.56F, 0.45F, 0.6F})},
               flat);
  // The search's steps are appended after the current last step.
  frame.state.playback.go_to(frame.run_info.steps() + 1);
  frame.state.playback.play();
}

bool SearchOriginDrag::follow(Frame& frame, const ui::Pointer& pointer,
                              const OverlayPainter& overlay, const Box& bounds) {
  if (!frame.run_info.overlays.search_origin || !frame.run_info.can.editable) return false;
  if (!pointer.held || pointer.pressed) {
    held_.reset();
    handles_ = handles_of(*frame.run_info.overlays.search_origin, bounds);
    for (std::size_t handle = 0; handle < handles_.size() && pointer.hovered; ++handle) {
      if (glm::distance(overlay.project(handles_[handle]), pointer.at) > 12) continue;
      if (pointer.pressed) held_ = handle;
      ui::tooltip(handle == 0 ? "Drag to move the search." : "Drag to aim the ray.");
    }
  }
  if (held_ && pointer.dragging) {
    std::vector<glm::vec3> moved = handles_;
    moved[*held_] = overlay.unproject(pointer.at, handles_[*held_]);
    place_search(frame, moved, overlay.is_flat());
  }
  return held_.has_value();
}

}  // namespace warpwalk
