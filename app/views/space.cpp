// The space view: points or triangles, coloured by node, under their cells and split planes.
#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <set>

#include "app/views/marks.hpp"
#include "app/views/space_labels.hpp"
#include "app/views/spatial_overlays.hpp"
#include "app/views/tree_marks.hpp"
#include "app/views/view.hpp"
#include "app/worker/queries/space.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// A search is drawn where the points really are.
bool can_spread(const Frame& frame) {
  return frame.timeline.find(Role::points) >= 0 && frame.timeline.find(Role::reach) < 0;
}

/// In 3D, more boxes than those of this depth would hide the points.
constexpr int deepest_box = 4;

void draw_cells(const OverlayPainter& overlay, const Reply<SpaceQuery>& space) {
  const float spread = space.query->spread;
  for (const TreeNode& node : space->nodes) {
    const Box cell = node.cell.moved(node.offset * spread);
    const Colour colour = node_colour(node.tree_path);
    const int depth = node.tree_path.depth;
    if (overlay.is_flat() && !space->items.empty() && !node.expanded)
      overlay.fill(cell, with_alpha(colour, depth == 0 ? 0.05F : 0.14F));
    if (!overlay.is_flat()) {
      if (depth == deepest_box || (depth < deepest_box && !node.expanded))
        overlay.box(cell, with_alpha(line_colour(node.tree_path), 0.4F), 1);
    } else if (spread > 0 ? depth == deepest_spread || (depth < deepest_spread && !node.expanded)
                          : depth == 0) {
      overlay.box(cell, with_alpha(colour, 0.4F), 1);
    } else if (spread > 0) {
      continue;
    }
    if (overlay.is_flat() && spread == 0 && node.has_plane() && !node.fresh) {
      overlay.plane(cell, node.node.axis, node.node.split, 1,
                    with_alpha(theme::secondary, 0.75F - 0.055F * static_cast<float>(depth)), 0,
                    depth < 3 ? 1.4F : 1);
    }
  }
}

void draw_measured(const Frame& frame, const OverlayPainter& overlay,
                   const Reply<SpaceQuery>& space) {
  for (const Box& box : space->part_boxes)
    overlay.box(box, with_alpha(theme::write, 0.55F * frame.blend), 1);
  if (space->measured.empty()) return;
  const bool written = frame.stage()->may_write(frame.timeline.find(Role::box_low));
  const Colour colour =
      with_alpha(written ? theme::write : theme::read,
                 (written ? 1.0F : 0.6F) * (space->measured.size() > 16 ? 0.5F : 0.9F));
  for (const auto& [index, box] : space->measured) {
    const float share = written ? frame.blend : 1;
    const Box grown{glm::mix(box.centre(), box.low, share),
                    glm::mix(box.centre(), box.high, share)};
    overlay.box(grown.moved(space->nodes[index].offset * space.query->spread), colour, 1.2F);
  }
}

/// A node that has an axis and no plane yet gets an arrow along that axis.
void draw_axis_choice(const OverlayPainter& overlay, const Box& cell, int axis, float share,
                      bool labelled) {
  glm::vec3 reach(0);
  reach[axis] = (cell.high[axis] - cell.low[axis]) * 0.36F * share;
  const Vec2 from = overlay.project(cell.centre() - reach);
  const Vec2 to = overlay.project(cell.centre() + reach);
  if (glm::distance(from, to) < 8) return;
  const Vec2 towards = glm::normalize(to - from);
  draw::line(from + towards * 3.0F, to - towards * 3.0F, theme::write, labelled ? 2 : 1.2F);
  draw::arrowhead(to, towards, labelled ? 9 : 5, theme::write);
  draw::arrowhead(from, -towards, labelled ? 9 : 5, theme::write);
  if (!labelled) return;
  draw::dot((from + to) / 2.0F, 9, theme::write);
  draw::text((from + to) / 2.0F, Font::strong, theme::canvas, axis_names[axis], Align::centre);
}

void draw_callout(Rect area, Vec2 anchor,
                  const std::vector<std::pair<std::string, Colour>>& lines) {
  float width = 0;
  for (const auto& line : lines)
    width = std::max(width, draw::text_width(Font::strong, line.first));
  const float height = 20 * static_cast<float>(lines.size());
  const float top = std::max(std::min(anchor.y - 10, area.bottom - height - 12), area.top + 8);
  Rect box{area.right - theme::view_padding - width, top, area.right - theme::view_padding,
           top + height};
  if (area.contains(anchor) && anchor.x < box.left - 8)
    draw::line(anchor, {box.left - 8, top + 10}, theme::muted);
  draw::fill(box.inset(-8, -4), with_alpha(theme::canvas, 0.8F), theme::radius);
  for (const auto& [text, colour] : lines)
    draw::text(box.cut_top(20).left_middle(), colour == theme::text ? Font::strong : Font::label,
               colour, text);
}

/// A node's cell, with all of its parts when those are pulled apart.
Box bounds_of(const TreeNode& node, const Reply<SpaceQuery>& space) {
  const float spread = space.query->spread;
  Box hull = node.cell.moved(node.offset * spread);
  for (const TreeNode& part : space->nodes) {
    if (part.from < node.from || part.to > node.to || part.tree_path.depth <= node.tree_path.depth)
      continue;
    const Box cell = part.cell.moved(part.offset * spread);
    hull = {glm::min(hull.low, cell.low), glm::max(hull.high, cell.high)};
  }
  return hull;
}

glm::vec3 offset_of_selection(const Frame& frame, const Reply<SpaceQuery>& space) {
  return frame.link->path.empty() ? glm::vec3(0)
                                  : frame.link->path.back().offset * space.query->spread;
}

void draw_selection(const Frame& frame, const OverlayPainter& overlay, Rect area,
                    const Reply<SpaceQuery>& space) {
  if (!frame.link) return;
  const LinkQuery::Answer& link = *frame.link;
  std::vector<std::pair<std::string, Colour>> lines;
  Vec2 anchor(-INFINITY);
  const char* noun =
      link.corners.size() > 1 || frame.timeline.find(Role::triangles) >= 0 ? "triangle" : "point";
  if (link.item)
    lines.emplace_back(
        (has_item_labels(frame) ? item_label(frame, *link.item) + " is " : "") +
            frame.run_info.cell_name(frame.step, {geometry_buffer(frame.timeline), *link.item}),
        theme::text);
  if (link.item && frame.run_info.overlays.lattice)
    draw_neighbourhood(overlay, *frame.run_info.overlays.lattice, link.corners[0]);
  for (const auto& [buffer, value] : link.numbers)
    lines.emplace_back(fmt::format("{} {}", frame.run_info.buffer(buffer).name,
                                   frame.run_info.buffer(buffer).text(value)),
                       theme::secondary);
  if (!link.path.empty()) {
    const TreeNode& node = link.path.back();
    const Box hull = bounds_of(node, space);
    if (!link.item || space->items.empty())
      overlay.box(hull, frame.selection_colour(), theme::wire);
    for (int corner = 0; corner < 8; ++corner)
      anchor = std::max(anchor, overlay.project(hull.corner(corner)),
                        [](Vec2 a, Vec2 b) { return a.x < b.x; });
    lines.emplace_back(fmt::format("{} {}", link.item ? "in node" : "Node", node.id),
                       link.item ? theme::secondary : theme::text);
    lines.emplace_back(counted(node.node.count(), noun), theme::secondary);
    if (node.has_plane()) {
      const int axis = node.node.axis;
      overlay.plane(hull, axis, node.node.split + node.offset[axis] * space.query->spread, 1,
                    theme::write, with_alpha(theme::write, 0.2F), theme::wire);
      const double split =
          node.node.split + (frame.run_info.origin ? (*frame.run_info.origin)[axis] : 0);
      lines.emplace_back(fmt::format("split at {} = {:.{}g}", axis_names[axis], split,
                                     frame.run_info.origin ? 10 : 4),
                         theme::write);
    }
  }
  std::vector<Vec2> corners;
  for (const glm::vec3 corner : link.corners)
    corners.push_back(overlay.project(corner + offset_of_selection(frame, space)));
  if (corners.size() > 1) draw::path(corners, frame.selection_colour(), 2, true);
  if (corners.size() == 1 && space->items.empty()) {
    draw::dot(corners[0], 8, with_alpha(theme::canvas, 0.7F));
    draw::dot(corners[0], 3, frame.selection_colour());
    draw::ring(corners[0], 8, frame.selection_colour(), 2);
  }
  if (!lines.empty()) draw_callout(area, corners.empty() ? anchor : corners[0] + Vec2(8, 0), lines);
}

/// Selects what the device finds at a pixel of the picture.
void pick(Frame& frame, const SpaceQuery& query, Vec2 pixel) {
  frame.session.perform([query, pixel](QueryContext& context) {
    return [picked = query.pick(context, pixel)](State& later) {
      picked ? later.reveal(*picked) : later.select(std::nullopt);
    };
  });
}

class SpaceView final : public View {
 public:
  ViewSize size(const Frame& frame, Rect /*area*/) const override {
    return {.weight = is_view_shown(frame, "array") ? 2.4F : 3};
  }
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  void draw_header(Frame& frame, Rect& area, const Reply<SpaceQuery>& space);
  void draw_planes(const Frame& frame, const OverlayPainter& overlay,
                   const Reply<SpaceQuery>& space);
  /// Returns whether the drag moves a point, and not the camera.
  bool drag_point(Frame& frame, const ui::Pointer& pointer, const OverlayPainter& overlay,
                  const Reply<SpaceQuery>& space);

  SearchOriginDrag search_origin_;
  bool cells_ = true;
  bool planes_ = true;
  std::optional<Box> framed_;  ///< Set while a point is dragged.
  int planes_at_ = -1;
  std::set<int> planes_now_;
  std::set<int> planes_before_;  ///< The nodes whose planes were there a step ago, and do not grow.
};

void SpaceView::draw_header(Frame& frame, Rect& area, const Reply<SpaceQuery>& space) {
  State& state = frame.state;
  ui::Header header(area, "Space", theme::view_padding);
  if (header.chip("Fit", false, "Goes back to the first view (F).")) state.camera = {};
  const bool points = frame.timeline.find(Role::points) >= 0;
  const SpatialOverlays& overlays = frame.run_info.overlays;
  if (overlays.search_origin &&
      header.chip(overlays.search_origin->is_ray ? "Ray" : "Search",
                  !overlays.search_origin->numbers.empty(),
                  "Walks the finished tree from a place that you can drag.") &&
      space) {
    toggle_search(frame, space->bounds);
  }
  if (overlays.lattice)
    cells_ ^= static_cast<int>(header.chip(
        "Cells", cells_, "The grid’s lines. Click a point to see the 27 cells around it."));
  if (frame.timeline.find(Role::nodes) >= 0 && area.width() >= 340) {
    planes_ ^= static_cast<int>(
        header.chip("Planes", planes_, "The planes, axes and bounds that this level is finding."));
    cells_ ^= static_cast<int>(
        header.chip("Cells", cells_, "The boxes into which the planes have cut space."));
    if (can_spread(frame) && area.width() >= 520) {
      state.spread =
          ui::slider("spread", header.take(120).inset(8, 0), state.spread).value_or(state.spread);
      ui::explain("Pulls the cells apart.");
      if (ui::shows_controls())
        draw::text_in(header.take(48), Font::label, theme::muted, "Spread", Align::right);
    }
  }
  if (!space) return;
  const std::string by = space->coloured_by >= 0 ? frame.run_info.buffer(space->coloured_by).name
                         : space->nodes.empty()  ? ""
                                                 : "node";
  std::string note = counted(frame.timeline.length(frame.step, geometry_buffer(frame.timeline)),
                             points ? "point" : "triangle");
  if (space->dropped > 0)
    note += fmt::format(" · {} dropped, drawn as ×", format_count(space->dropped));
  else if (space->cropped && state.camera == Camera())
    note += " · a few lie outside the view";
  else if (!by.empty() && (space->coloured_by >= 0 || area.width() >= 700))
    note += ", coloured by " + by;
  header.note(note);
}

void SpaceView::draw_planes(const Frame& frame, const OverlayPainter& overlay,
                            const Reply<SpaceQuery>& space) {
  if (std::exchange(planes_at_, frame.step) != frame.step)
    planes_before_ = std::exchange(planes_now_, {});
  const auto fresh = std::ranges::count(space->nodes, true, &TreeNode::fresh);
  const float strength = std::clamp(2.6F / std::sqrt(static_cast<float>(fresh) + 1),
                                    overlay.is_flat() ? 0.8F : 0.3F, 1.0F);
  const bool choosing =
      frame.step > 0 && frame.stage()->may_write(frame.timeline.find(Role::nodes));
  for (const TreeNode& node : space->nodes) {
    if (node.has_plane()) planes_now_.insert(node.id);
    if (!node.fresh) continue;
    const glm::vec3 offset = node.offset * space.query->spread;
    const int axis = node.node.axis;
    if (node.has_plane()) {
      overlay.plane(node.cell.moved(offset), axis, node.node.split + offset[axis],
                    planes_before_.contains(node.id) ? 1 : frame.blend,
                    with_alpha(theme::write, strength),
                    with_alpha(theme::write, 0.2F * strength * strength),
                    overlay.is_flat() && fresh < 64 ? 2 : 1.2F);
    } else if (space->items.empty() || !overlay.is_flat() || !is_view_shown(frame, "split")) {
      draw_axis_choice(overlay, node.cell.moved(offset), axis, choosing ? frame.blend : 1,
                       fresh <= 8 && space->items.empty());
    }
  }
}

bool SpaceView::drag_point(Frame& frame, const ui::Pointer& pointer, const OverlayPainter& overlay,
                           const Reply<SpaceQuery>& space) {
  const bool has_point = overlay.is_flat() &&
                         geometry_buffer(frame.timeline) == frame.timeline.primary &&
                         frame.run_info.can.editable && frame.link && frame.link->item;
  const glm::vec3 offset = has_point ? offset_of_selection(frame, space) : glm::vec3(0);
  const bool on_point =
      has_point && glm::distance(overlay.project(frame.link->corners[0] + offset), pointer.at) < 12;
  if (pointer.pressed && on_point) framed_ = space->bounds;
  if (!pointer.held) framed_.reset();
  if (on_point && pointer.hovered && !pointer.held) ui::tooltip("Drag to move this point.");
  if (framed_ && pointer.dragging && has_point) {
    const glm::vec3 place = overlay.unproject(pointer.at, glm::vec3(0)) - offset;
    for (const int axis : {0, 1})
      frame.state.spec.edit(
          {{geometry_buffer(frame.timeline), *frame.link->item}, axis, place[axis]});
  }
  return framed_.has_value();
}

void SpaceView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  State& state = frame.state;
  const Reply<SpaceQuery> space = frame.session.latest<SpaceQuery>();
  draw_header(frame, area, space);
  const ui::Pointer pointer = ui::area("space", area);
  const std::optional<GridOverlay>& lattice = frame.run_info.overlays.lattice;
  const std::optional<FocusedNode> focused = shown_focus(frame);
  if (space && space->picture != nullptr) {
    const OverlayPainter overlay(
        space->projection, Vec2(space->picture->width, space->picture->height), area, space->flat);
    if (!search_origin_.follow(frame, pointer, overlay, space->bounds) &&
        !drag_point(frame, pointer, overlay, space))
      apply_mouse(state.camera, pointer, area, space->flat);
    const draw::Clip clip(area);
    const bool searching = space->is_searching();
    // Cells can be seen through a cloud of points, but not through a surface.
    const bool solid = frame.timeline.find(Role::triangles) >= 0;
    if (solid) frame.show(space->picture, area);
    if (cells_ && (!searching || space->flat)) draw_cells(overlay, space);
    if (cells_ && lattice) draw_lattice(overlay, *lattice);
    if (!solid && space->items.empty()) frame.show(space->picture, area);
    if (cells_ && lattice) draw_grid_cells(frame, overlay, area, *lattice, *space);
    const TreeNode* lit = focused && !searching ? &focused->node : nullptr;
    if (lit != nullptr) draw_focus(frame, overlay, area, space, *lit);
    if (planes_) draw_measured(frame, overlay, space);
    if (planes_) draw_planes(frame, overlay, space);
    draw_search(frame, overlay, area, *space);
    draw_selection(frame, overlay, area, space);
    const std::optional<int> item = draw_items(frame, overlay, area, *space, lit, pointer.at);
    if (pointer.clicked)
      item ? select_item(frame, *item) : pick(frame, *space.query, overlay.to_pixel(pointer.at));
    if (const auto& plane = frame.pointed.plane)
      overlay.plane(plane->cell, plane->axis, plane->position, 1, theme::selection,
                    with_alpha(theme::selection, 0.2F), theme::wire);
    if (area.width() >= 340) overlay.compass({area.left + 56, area.bottom - 46});
  }
  const float spread = can_spread(frame) ? state.spread : 0;
  std::optional<Box> focus;
  if (lattice && frame.link && frame.link->item)
    focus = cells_around(*lattice, frame.link->corners[0], 1);
  frame.session.ask(SpaceQuery{state.camera, spread, frame.pixels(area.width()),
                               frame.pixels(area.height()), frame.scale, state.buffer, framed_,
                               focus});
}

bool space_applies(const RunInfo& run) { return geometry_buffer(*run.timeline) >= 0; }

}  // namespace

ViewType space_view() { return {"space", "Space", make_view<SpaceView>, space_applies}; }

}  // namespace warpwalk
