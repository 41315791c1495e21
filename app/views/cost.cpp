// The cost view: what a plane would cost at each place along each axis of one node.
#include <fmt/core.h>

#include "app/views/marks.hpp"
#include "app/views/overlay_painter.hpp"
#include "app/views/tree_marks.hpp"
#include "app/views/view.hpp"
#include "app/worker/queries/candidates.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

void draw_axis(Frame& frame, Rect box, const CandidatesQuery::Answer& priced, int axis,
               Interval costs) {
  const TreeNode& node = *priced.node;
  const Interval extent{node.cell.low[axis], node.cell.high[axis]};
  const auto place = [&](double position, double cost) {
    return Vec2(box.inset(4, 0).across(share_of(position, extent)),
                box.bottom - share_of(cost, costs) * box.height());
  };
  draw::fill(box, theme::panel, theme::cell_radius);
  const bool bidding = written_buffer(frame.timeline, frame.step, Role::bids) >= 0;
  if (priced.has_leaf_cost) {
    // Only a plane below this line is cheaper than a leaf.
    const float leaf = place(0, node.node.count()).y;
    draw::fill({box.left, leaf, box.right, box.bottom}, with_alpha(theme::good, 0.1F));
    draw::line({box.left, leaf}, {box.right, leaf},
               bidding && !priced.best ? theme::write : theme::faint, theme::wire);
  }
  if (priced.best) {
    const float least = place(0, priced.best->cost).y;
    draw::line({box.left, least}, {box.right, least}, with_alpha(theme::write, bidding ? 1 : 0.4F),
               theme::wire);
  }
  const double origin = frame.run_info.origin ? (*frame.run_info.origin)[axis] : 0;
  const Rect labels{box.left + 3, box.bottom, box.right - 3, box.bottom + 20};
  const std::array ends = {coordinate_text(frame, node.cell, axis, extent.low),
                           coordinate_text(frame, node.cell, axis, extent.high)};
  if (font_for_all(ends, box.width() / 2 - 12, {Font::axis})) {
    draw::text_in(labels, Font::axis, theme::muted, ends[0]);
    draw::text_in(labels, Font::axis, theme::muted, ends[1], Align::right);
  }
  draw::text_in(labels, Font::strong, axis == node.node.axis ? theme::write : theme::secondary,
                axis_names[axis], Align::centre);

  const ui::Pointer pointer = ui::area(axis_names[axis], box);
  const Candidate* nearest = nullptr;
  const Candidate* previous = nullptr;
  const auto from_mouse = [&](const Candidate& plane) {
    return glm::length((place(plane.position, plane.cost) - pointer.at) * Vec2(1, 0.1F));
  };
  for (const Candidate& plane : priced.planes) {
    if (plane.axis != axis) continue;
    const Vec2 at = place(plane.position, plane.cost);
    if (previous != nullptr)
      draw::line(place(previous->position, previous->cost), at, theme::secondary, 1.2F);
    if (priced.planes.size() < 120) draw::dot(at, 2, theme::text);
    if (nearest == nullptr || from_mouse(plane) < from_mouse(*nearest)) nearest = &plane;
    previous = &plane;
  }
  if (axis == node.node.axis && node.has_plane())
    draw::line(place(node.node.split, costs.low), place(node.node.split, costs.high), theme::write,
               theme::wire);
  if (priced.best && priced.best->axis == axis)
    draw::dot(place(priced.best->position, priced.best->cost), 5, theme::write);
  if (!pointer.hovered || nearest == nullptr) return;
  draw::ring(place(nearest->position, nearest->cost), 4, theme::selection, theme::wire);
  frame.pointing.plane = {node.cell, axis, nearest->position};
  ui::tooltip(fmt::format("{} = {:.6g} costs {:.4g}\n{} left, {} right", axis_names[axis],
                          nearest->position + origin, nearest->cost, format_count(nearest->left),
                          format_count(nearest->right)));
}

class CostView final : public View {
 public:
  ViewSize size(const Frame& frame, Rect area) const override {
    if (!is_view_shown(frame, "events") || !has_side_room(area)) return {.weight = 1.9F};
    return {.weight = 3.6F, .side = 0.36F};
  }
  void draw(Frame& frame, Rect area, Gutters gutters) override;
};

void CostView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  ui::Header header(area, "Cost", theme::view_padding);
  const Reply<CandidatesQuery> priced = frame.session.ask(CandidatesQuery{frame.state.selection});
  if (!priced) return;
  if (priced->planes.empty()) {
    const std::string why = priced->node
                                ? fmt::format("Node {} has no costs yet.", priced->node->id)
                                : "No plane has a cost yet.";
    draw::text(area.centre() - Vec2(0, 14), Font::control, theme::muted, why, Align::centre);
    return;
  }
  const int count = priced->node->node.count();
  header.note(fmt::format("node {} · tests per ray", priced->node->id));
  const auto [cheapest, costliest] = std::ranges::minmax(priced->planes, {}, &Candidate::cost);
  Interval costs{std::min<double>(cheapest.cost, count), std::max<double>(costliest.cost, count)};
  costs = {costs.low - 0.12 * costs.extent(), costs.high + 0.08 * costs.extent()};
  area = {area.left + 72, area.top - 4, area.right - theme::view_padding + 10, area.bottom - 24};
  const auto label = [&](double cost, const std::string& text) {
    draw::text({area.left - 8, area.bottom - share_of(cost, costs) * area.height()}, Font::axis,
               theme::muted, text, Align::right);
  };
  if (priced->has_leaf_cost) label(count, "leaf " + format_short(count, 5));
  if ((share_of(count, costs) - share_of(cheapest.cost, costs)) * area.height() > 14)
    label(cheapest.cost, format_short(cheapest.cost, 5));
  const float width = area.width() / 3;
  for (int axis = 0; axis < 3; ++axis)
    draw_axis(frame, area.cut_left(width).cut_left(width - 10), *priced, axis, costs);
}

bool cost_applies(const RunInfo& run) {
  return geometry_buffer(*run.timeline) >= 0 && run.timeline->find(Role::nodes) >= 0 &&
         run.timeline->find(Role::candidates) >= 0;
}

}  // namespace

ViewType cost_view() { return {"cost", "Cost", make_view<CostView>, cost_applies}; }

}  // namespace warpwalk
