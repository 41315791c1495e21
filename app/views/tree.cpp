// The tree view: nodes and links, over the ranges of `order` that they hold.
#include <fmt/core.h>

#include <algorithm>

#include "app/views/marks.hpp"
#include "app/views/overlay_painter.hpp"
#include "app/views/spatial_overlays.hpp"
#include "app/views/view.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

class TreePainter {
 public:
  TreePainter(Frame& frame, const TreeQuery::Answer& tree, Rect links, Rect strip)
      : frame_(frame), tree_(tree), zoom_(frame.state.zoom), links_(links), strip_(strip) {
    const int levels = tree.nodes.back().tree_path.depth;
    level_height_ =
        std::min((links.height() - 24) / static_cast<float>(std::max(levels, 1)), 30.0F);
  }

  void paint() const {
    const draw::Clip clip({strip_.left - 4, links_.top - 4, strip_.right + 4, strip_.bottom + 4});
    for (const bool lit : {false, true}) {
      for (const TreeNode& node : tree_.nodes) {
        if (node.parent < 0 || on_path(node) != lit) continue;
        const Colour colour = lit                         ? theme::selection
                              : node.mark != Mark::unseen ? mark_colour(node.mark)
                                                          : theme::raised;
        draw::wire(centre(tree_.nodes[node.parent]), centre(node), colour, colour, lit ? 2 : 1.2F);
      }
    }
    for (const TreeNode& node : tree_.nodes) {
      dot(node);
      if (!node.expanded) range(node);
    }
    for (const TreeQuery::Sample& sample : tree_.samples) {
      const Vec2 at(x_of(sample.along), glm::mix(strip_.bottom - 3, strip_.top + 3,
                                                 std::clamp(sample.height, 0.0F, 1.0F)));
      const float size = tree_.samples.size() < 200 ? 3.5F : 1.8F;
      draw::fill(Rect::around(at, size, size),
                 mix(node_colour(tree_.nodes[sample.node].tree_path), theme::selection, 0.3F));
    }
    if (frame_.link && !frame_.link->path.empty()) {
      draw::outline(span(frame_.link->path.back()).inset(-2, -2), frame_.selection_colour(),
                    theme::radius, 2);
    }
  }

  /// The node whose dot, or whose range in the strip, is at a point.
  const TreeNode* node_at(Vec2 point) const {
    for (const TreeNode& node : tree_.nodes) {
      if (glm::distance(centre(node), point) < radius(node) + 3 ||
          (!node.expanded && span(node).contains(point)))
        return &node;
    }
    return nullptr;
  }

 private:
  float x_of(double share) const { return strip_.across((share - zoom_.begin) / zoom_.width); }
  Rect span(const TreeNode& node) const {
    return {x_of(node.from), strip_.top, x_of(node.to), strip_.bottom};
  }

  Vec2 centre(const TreeNode& node) const {
    const bool in_view = node.to > zoom_.begin && node.from < zoom_.end();
    const double middle =
        in_view ? (std::max(node.from, zoom_.begin) + std::min(node.to, zoom_.end())) / 2
                : (node.from + node.to) / 2;
    return {x_of(middle),
            links_.top + 12 + level_height_ * static_cast<float>(node.tree_path.depth)};
  }

  float radius(const TreeNode& node) const {
    return std::max(std::min({span(node).width() * 0.4F, level_height_ * 0.42F + 1,
                              node.node.axis >= 0 ? 10.0F : 6.5F}),
                    1.5F);
  }

  bool is_searching() const { return tree_.nodes.front().mark != Mark::unseen; }

  bool on_path(const TreeNode& node) const {
    return frame_.link && std::ranges::count(frame_.link->path, node.id, &TreeNode::id) > 0;
  }

  void dot(const TreeNode& node) const {
    Colour fill = (node.expanded && !node.fresh && radius(node) >= 7) || is_searching()
                      ? theme::rule
                      : node_colour(node.tree_path);
    if (node.mark != Mark::unseen) fill = mark_colour(node.mark);
    draw::dot(centre(node), radius(node), fill);
    if (node.node.axis >= 0 && node.node.axis < 3 && radius(node) >= 7) {
      draw::text(centre(node) - Vec2(0, 1), Font::axis, theme::ink_on(fill),
                 axis_names[node.node.axis], Align::centre);
    }
    if (on_path(node) && node.id == frame_.link->path.back().id)
      draw::ring(centre(node), radius(node) + 3, frame_.selection_colour(), theme::wire);
  }

  void range(const TreeNode& node) const {
    Rect box = span(node);
    box = box.inset(box.width() > 6 ? 1 : 0, 0);
    const bool sampled = node.fresh && !tree_.samples.empty();
    const Colour fill =
        mix(theme::canvas, node_colour(node.tree_path),
            sampled || (is_searching() && node.mark != Mark::visited && node.mark != Mark::present)
                ? 0.2F
                : 1);
    draw::fill(box, fill, 3);
    const std::string id = std::to_string(node.id);
    if (!sampled && draw::text_width(Font::code, id) + 2 < box.width()) {
      draw::text({centre(node).x, box.centre().y}, Font::code, theme::ink_on(fill), id,
                 Align::centre);
    }
  }

  Frame& frame_;
  const TreeQuery::Answer& tree_;
  Zoom zoom_;
  Rect links_;
  Rect strip_;
  float level_height_;
};

class TreeView final : public View {
 public:
  void draw(Frame& frame, Rect area, Gutters gutters) override;
};

void TreeView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  Zoom& zoom = frame.state.zoom;
  Rect links{area.left + 84, area.top + 12, area.right - theme::view_padding, area.bottom - 2};
  ui::Header header(area, "Tree", theme::view_padding);
  if (!zoom.is_whole() && header.chip("Fit", false, "Shows the whole tree (F).")) zoom = {};
  const int nodes = frame.timeline.find(Role::nodes);
  const int points = frame.timeline.find(Role::points);
  const int length = frame.timeline.length(frame.step, geometry_buffer(frame.timeline));
  const ui::Pointer pointer = ui::area("tree", links);
  steer(zoom, pointer, links, length);
  if (frame.revealing && frame.link && !frame.link->path.empty())
    zoom.reveal(frame.link->path.back().from);
  const Rect axis = links.cut_bottom(points >= 0 ? 24 : 10);
  const Rect strip = links.cut_bottom(32);
  const Reply<TreeQuery> tree =
      frame.session.ask(TreeQuery{zoom, 12 / std::max(strip.width(), 12.0F)});
  if (!tree) return;
  if (tree->nodes.empty()) {
    draw::text(links.centre() + Vec2(0, 20), Font::control, theme::muted, "There are no nodes yet.",
               Align::centre);
    return;
  }
  const bool deeper = std::ranges::any_of(
      tree->nodes, [](const TreeNode& node) { return !node.expanded && node.node.left >= 0; });
  header.note(counted(frame.timeline.length(frame.step, nodes), "node") +
              (deeper ? " · zoom in for the deeper ones" : ""));
  draw::text_in({area.left + theme::view_padding, strip.top, strip.left, strip.bottom}, Font::code,
                theme::secondary, points >= 0 ? frame.run_info.buffer(tree->order).name : "leaves");
  if (points >= 0) draw_index_axis(axis, zoom.begin * length, zoom.width * length, length);

  const TreePainter painter(frame, *tree, links, strip);
  painter.paint();
  const TreeNode* node =
      pointer.hovered && !pointer.dragging ? painter.node_at(pointer.at) : nullptr;
  if (node == nullptr) return;
  if (pointer.clicked) frame.select({nodes, node->id});
  const bool sampled = node->fresh && strip.contains(pointer.at) && !tree->samples.empty();
  ui::tooltip(fmt::format(
      "Node {}: {}{}", node->id, counted(node->node.count(), points >= 0 ? "point" : "triangle"),
      sampled ? fmt::format("\nA dot’s height is its point’s {}.", axis_names[node->node.axis])
              : ""));
}

bool tree_applies(const RunInfo& run) {
  return geometry_buffer(*run.timeline) >= 0 && run.timeline->find(Role::nodes) >= 0;
}

}  // namespace

ViewType tree_view() { return {"tree", "Tree", make_view<TreeView>, tree_applies}; }

}  // namespace warpwalk
