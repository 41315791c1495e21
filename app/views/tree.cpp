// The tree view: nodes and links, over the ranges of `order` that they hold.
#include <fmt/core.h>

#include <algorithm>

#include "app/views/marks.hpp"
#include "app/views/overlay_painter.hpp"
#include "app/views/spatial_overlays.hpp"
#include "app/views/tree_marks.hpp"
#include "app/views/view.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// Where the labelled points of the leaves go: a grid of discs in each leaf's box.
struct LeafGrid {
  float pitch;
  int columns;
  float height;
};

/// `nullopt` if the points have no labels, or if those do not fit.
std::optional<LeafGrid> leaf_grid(const TreeQuery::Answer& tree, Rect area) {
  if (tree.points.empty()) return std::nullopt;
  int leaves = 0;
  std::int64_t fullest = 1;
  for (const TreeNode& node : tree.nodes) {
    if (node.expanded) continue;
    ++leaves;
    fullest = std::max(fullest, count_of(node.node));
  }
  const float room = area.height() - 34 * static_cast<float>(tree.nodes.back().tree_path.depth) - 8;
  for (const float pitch : {34.0F, 28.0F, 23.0F, 19.0F}) {
    const auto most = static_cast<int>((area.width() / static_cast<float>(leaves) - 5) / pitch);
    for (int columns = 1; columns <= most; ++columns) {
      const std::int64_t rows = (fullest + columns - 1) / columns;
      const float height = static_cast<float>(rows) * pitch + 8;
      if (height + 20 <= room && (rows <= 8 || columns == most))
        return LeafGrid{pitch, columns, height};
    }
  }
  return std::nullopt;
}

class TreePainter {
 public:
  TreePainter(Frame& frame, const TreeQuery::Answer& tree, Rect area)
      : frame_(frame),
        tree_(tree),
        zoom_(frame.state.zoom),
        grid_(zoom_.is_whole() ? leaf_grid(tree, area) : std::nullopt),
        focus_(shown_focus(frame)) {
    for (const TreeNode& node : tree.nodes) shares_.push_back({node.from, node.to});
    if (grid_) share_equally();
    const bool has_index = !grid_ && frame.timeline.find(Role::points) >= 0;
    const float strip = grid_ ? grid_->height : std::clamp(area.height() * 0.2F, 24.0F, 110.0F);
    const auto levels = static_cast<float>(tree.nodes.back().tree_path.depth);
    const float below = strip + (grid_ || has_index ? 22.0F : 4.0F);
    level_height_ = std::min((area.height() - below - (grid_ ? 0.0F : 35.0F)) /
                                 std::max(levels + (grid_ ? 0.3F : 0), 1.0F),
                             grid_ ? 110.0F : 84.0F);
    top_ = area.top + (grid_ && levels == 0 ? 0.0F : 15.0F);
    const float strip_top = top_ + level_height_ * levels + (grid_ ? 0.0F : 20.0F);
    strip_ = {area.left, strip_top, area.right, strip_top + strip};
    choose_fonts();
    has_ids_ = std::ranges::all_of(tree.nodes, [&](const TreeNode& node) {
      return node.expanded || !is_in_view(node) ||
             draw::text_width(Font::code, std::to_string(node.id)) + 4 < span(node).width();
    });
  }

  void paint() const {
    const draw::Clip clip({strip_.left - 14, top_ - 20, strip_.right + 14, strip_.bottom + 24});
    for (const bool lit : {false, true}) {
      for (const TreeNode& node : tree_.nodes) {
        if (node.parent >= 0 && on_path(node) == lit) link(node, lit);
      }
    }
    for (const TreeNode& node : tree_.nodes) {
      if (!node.expanded) grid_ ? leaf_box(node) : range(node);
      if (node.expanded || !grid_) head(node);
    }
    if (grid_) return leaf_names();
    for (const TreeQuery::Sample& sample : tree_.samples) {
      const Vec2 at(x_of(sample.along), glm::mix(strip_.bottom - 3, strip_.top + 3,
                                                 std::clamp(sample.height, 0.0F, 1.0F)));
      const float size = tree_.samples.size() < 200 ? 3.5F : 1.8F;
      draw::fill(Rect::around(at, size, size),
                 mix(node_colour(tree_.nodes[sample.node].tree_path), theme::selection, 0.3F));
    }
    if (frame_.link && !frame_.link->path.empty()) {
      const TreeNode& node = frame_.link->path.back();
      draw::outline({x_of(node.from) - 2, strip_.top - 2, x_of(node.to) + 2, strip_.bottom + 2},
                    frame_.selection_colour(), theme::radius, 2);
    }
    if (const int length = frame_.timeline.length(frame_.step, frame_.timeline.find(Role::points));
        length > 0)
      draw_index_axis({strip_.left, strip_.bottom, strip_.right, strip_.bottom + 22},
                      zoom_.begin * length, zoom_.width * length, length);
  }

  /// The node whose mark, or whose range in the strip, is at a point.
  const TreeNode* node_at(Vec2 point) const {
    for (const TreeNode& node : tree_.nodes) {
      if (head_box(node).inset(-3, -3).contains(point) ||
          (!node.expanded && span(node).contains(point)))
        return &node;
    }
    return nullptr;
  }

  /// The labelled point whose disc is at a point.
  std::optional<int> item_at(const TreeNode& node, Vec2 point) const {
    for (int place = first_place(node); grid_ && !node.expanded && place < end_place(node);
         ++place) {
      if (glm::distance(disc(node, place), point) < grid_->pitch * 0.4F) return tree_.points[place];
    }
    return std::nullopt;
  }

 private:
  /// Returns each leaf the same width.
  void share_equally() {
    std::vector<int> leaves(tree_.nodes.size());
    for (std::size_t at = leaves.size(); at-- > 0;) {
      leaves[at] = std::max(leaves[at], 1);
      if (at > 0) leaves[tree_.nodes[at].parent] += leaves[at];
    }
    shares_[0] = {0, 1};
    for (std::size_t at = 1; at + 1 < leaves.size(); at += 2) {
      const Interval both = shares_[tree_.nodes[at].parent];
      const double middle = both.low + 1.0 * leaves[at] / leaves[0];
      shares_[at] = {both.low, middle};
      shares_[at + 1] = {middle, both.high};
    }
  }

  /// The nodes of a level all show their tests, or none does.
  void choose_fonts() {
    fonts_.resize(tree_.nodes.back().tree_path.depth + 1);
    for (int depth = 0; depth < std::ssize(fonts_) && level_height_ >= 22; ++depth) {
      for (const Font font : {Font::axis, Font::strong}) {
        float taken_to = strip_.left - 16;
        bool fits = font == Font::axis || level_height_ >= 40;
        for (const TreeNode& node : tree_.nodes) {
          if (node.tree_path.depth != depth || !is_in_view(node) || !fits) continue;
          const float half = node.has_plane() ? pill_width(font, test_text(frame_, node)) / 2 : 1;
          fits =
              centre(node).x - half >= taken_to + 2 && centre(node).x + half <= strip_.right + 14;
          taken_to = centre(node).x + half;
        }
        if (fits) fonts_[depth] = font;
      }
    }
  }

  float x_of(double share) const { return strip_.across((share - zoom_.begin) / zoom_.width); }
  Interval shares_of(const TreeNode& node) const { return shares_[&node - tree_.nodes.data()]; }
  bool is_in_view(const TreeNode& node) const {
    return shares_of(node).high > zoom_.begin && shares_of(node).low < zoom_.end();
  }
  Rect span(const TreeNode& node) const {
    const Rect box{x_of(shares_of(node).low), strip_.top, x_of(shares_of(node).high),
                   strip_.bottom};
    if (!grid_) return box;
    const float widest = static_cast<float>(grid_->columns) * grid_->pitch + 14;
    return Rect::around(box.centre(), std::min(box.width() - 3, widest), box.height());
  }

  Vec2 centre(const TreeNode& node) const {
    const auto [from, to] = shares_of(node);
    const double middle = is_in_view(node)
                              ? (std::max(from, zoom_.begin) + std::min(to, zoom_.end())) / 2
                              : (from + to) / 2;
    return {x_of(middle), grid_ && !node.expanded
                              ? strip_.top
                              : top_ + level_height_ * static_cast<float>(node.tree_path.depth)};
  }

  std::optional<Font> font_of(const TreeNode& node) const {
    return node.has_plane() ? fonts_[node.tree_path.depth] : std::nullopt;
  }

  /// A pill with the node's test, or else a dot.
  Rect head_box(const TreeNode& node) const {
    if (const std::optional<Font> font = font_of(node))
      return Rect::around(centre(node), pill_width(*font, test_text(frame_, node)),
                          *font == Font::strong ? 26 : 20);
    const float room = x_of(shares_of(node).high) - x_of(shares_of(node).low);
    const float side = std::max(
        std::min({room * 0.8F, level_height_ * 0.84F + 2, node.has_axis() ? 20.0F : 13.0F}), 3.0F);
    return Rect::around(centre(node), side, side);
  }

  bool is_searching() const { return tree_.nodes.front().mark != Mark::unseen; }
  bool is_passed_over(const TreeNode& node) const {
    return is_searching() && node.mark != Mark::visited && node.mark != Mark::present;
  }
  bool on_path(const TreeNode& node) const {
    return frame_.link && std::ranges::count(frame_.link->path, node.id, &TreeNode::id) > 0;
  }
  bool is_ringed(const TreeNode& node) const {
    return focus_ ? node.id == focus_->node.id
                  : on_path(node) && node.id == frame_.link->path.back().id;
  }
  /// How far a node that this step has made has come into view.
  float growth(const TreeNode& node) const {
    return node.parent >= 0 && tree_.nodes[node.parent].fresh ? forward_blend(frame_) : 1;
  }

  void link(const TreeNode& node, bool lit) const {
    const TreeNode& parent = tree_.nodes[node.parent];
    const Colour colour = lit                         ? theme::selection
                          : node.mark != Mark::unseen ? mark_colour(node.mark)
                          : is_searching()            ? theme::raised
                                           : with_alpha(line_colour(node.tree_path), 0.7F);
    const Vec2 from = centre(parent);
    const Vec2 to = glm::mix(from, centre(node), growth(node));
    draw::wire(from, to, colour, colour, lit ? 2 : 1.3F);
    if (node.parent > 0 || level_height_ < 56 || !font_of(parent) || !zoom_.is_whole()) return;
    const bool left = node.id == parent.node.left;
    draw::text(glm::mix(from, to, 0.5F) + Vec2(left ? -14 : 14, -9), Font::axis, theme::secondary,
               left ? "yes" : "no", left ? Align::right : Align::left);
  }

  void head(const TreeNode& node) const {
    const Rect box = head_box(node);
    const bool plain = (node.expanded && box.height() >= 14) || is_searching();
    Colour fill = plain ? theme::raised : node_colour(node.tree_path);
    if (node.fresh && box.height() >= 14) fill = theme::write;
    if (node.mark != Mark::unseen) fill = mark_colour(node.mark);
    if (const std::optional<Font> font = font_of(node)) {
      draw_pill(box.centre(), *font, test_text(frame_, node), fill);
    } else {
      draw::dot(box.centre(), box.height() / 2 * growth(node), fill);
      if (node.has_axis() && box.height() >= 14)
        draw::text(box.centre() - Vec2(0, 1), Font::axis, theme::ink_on(fill),
                   axis_names[node.node.axis], Align::centre);
    }
    if (is_ringed(node))
      draw::outline(box.inset(-4, -4), frame_.selection_colour(), box.height() / 2 + 4,
                    theme::wire);
  }

  void range(const TreeNode& node) const {
    Rect box = span(node);
    box = box.inset(box.width() > 6 ? 1 : 0, 0);
    const bool sampled = node.fresh && !tree_.samples.empty();
    const Colour colour = node_colour(node.tree_path);
    if (centre(node).y + level_height_ < strip_.top)
      draw::line(centre(node), {centre(node).x, strip_.top}, with_alpha(colour, 0.3F));
    draw::fill(
        box, mix(theme::canvas, colour, sampled || is_passed_over(node) ? 0.2F : growth(node)), 3);
    if (!sampled && has_ids_)
      draw::text({centre(node).x, box.centre().y}, Font::code,
                 is_passed_over(node) ? theme::muted : theme::ink_on(colour),
                 std::to_string(node.id), Align::centre);
  }

  int first_place(const TreeNode& node) const { return std::max(node.node.begin, 0); }
  int end_place(const TreeNode& node) const {
    return std::min(node.node.end, static_cast<int>(tree_.points.size()));
  }
  Vec2 disc(const TreeNode& node, int place) const {
    const int nth = place - first_place(node);
    const int row = nth / grid_->columns;
    const Vec2 steps(
        static_cast<float>(nth % grid_->columns) - static_cast<float>(grid_->columns - 1) / 2,
        static_cast<float>(row) + 0.5F);
    return Vec2(span(node).centre().x, strip_.top + 4) + steps * grid_->pitch;
  }

  void leaf_box(const TreeNode& node) const {
    const Colour colour = mix(theme::canvas, node_colour(node.tree_path),
                              is_passed_over(node) ? 0.35F : growth(node));
    draw::fill(span(node), mix(theme::canvas, colour, 0.16F), 8);
    draw::outline(span(node), is_ringed(node) ? frame_.selection_colour() : colour, 8,
                  is_ringed(node) ? 2 : 1);
    for (int place = first_place(node); place < end_place(node); ++place)
      draw_item(frame_, disc(node, place), std::min(grid_->pitch / 2 - 1, 12.5F),
                tree_.points[place], colour);
  }

  void leaf_names() const {
    const auto leaves = std::ranges::count(tree_.nodes, false, &TreeNode::expanded);
    const float width = strip_.width() / static_cast<float>(leaves) - 2;
    const std::string longest = std::to_string(tree_.nodes.back().id);
    const std::string word = draw::text_width(Font::axis, "node " + longest) < width ? "node " : "";
    for (const TreeNode& node : tree_.nodes) {
      if (!node.expanded)
        draw::text({centre(node).x, strip_.bottom + 12}, Font::axis, line_colour(node.tree_path),
                   word + std::to_string(node.id), Align::centre);
    }
  }

  Frame& frame_;
  const TreeQuery::Answer& tree_;
  Zoom zoom_;
  std::optional<LeafGrid> grid_;
  std::optional<FocusedNode> focus_;
  std::vector<Interval> shares_;            ///< Of the width, by node.
  std::vector<std::optional<Font>> fonts_;  ///< Of the tests, by depth.
  bool has_ids_ = false;                    ///< Every range in the strip has room for its node's.
  Rect strip_;
  float top_;
  float level_height_;
};

class TreeView final : public View {
 public:
  ViewSize size(const Frame& frame, Rect area) const override {
    const bool beside = is_view_shown(frame, "space") || is_view_shown(frame, "split") ||
                        is_view_shown(frame, "events");
    if (beside && has_side_room(area)) return {.weight = 3, .side = 0.34F};
    if (is_view_shown(frame, "space") && area.width() >= 420) return {.weight = 3, .side = 0.44F};
    return {.weight = 2};
  }
  void draw(Frame& frame, Rect area, Gutters gutters) override;
};

void TreeView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  Zoom& zoom = frame.state.zoom;
  ui::Header header(area, "Tree", theme::view_padding);
  if (!zoom.is_whole() && header.chip("Fit", false, "Shows the whole tree (F).")) zoom = {};
  const int nodes = frame.timeline.find(Role::nodes);
  const bool points = frame.timeline.find(Role::points) >= 0;
  area = {area.left + 18, area.top - 4, area.right - 18, area.bottom - 6};
  // A low view has no room to spare, so its row goes beside the header's title.
  const bool low = area.height() < 160;
  Rect row = low ? header.take(area.width() * 0.55F) : area.cut_bottom(26);
  if (!low) area.cut_bottom(16);
  const ui::Pointer pointer = ui::area("tree", area);
  apply_mouse(zoom, pointer, area,
              frame.timeline.length(frame.step, geometry_buffer(frame.timeline)));
  if (frame.revealing && frame.link && !frame.link->path.empty())
    zoom.reveal(frame.link->path.back().from);
  const Reply<TreeQuery> tree = frame.session.ask(
      TreeQuery{zoom, points && has_item_labels(frame) ? 0 : 12 / std::max(area.width(), 12.0F)});
  if (!tree) return;
  if (tree->nodes.empty()) {
    draw::text(area.centre(), Font::control, theme::muted, "There are no nodes yet.",
               Align::centre);
    return;
  }
  const bool deeper = std::ranges::any_of(
      tree->nodes, [](const TreeNode& node) { return !node.expanded && node.node.left >= 0; });
  header.note(counted(frame.timeline.length(frame.step, nodes), "node") +
              (deeper && area.width() >= 260 ? " · zoom in for more" : ""));
  const TreePainter painter(frame, *tree, area);
  painter.paint();
  if (tree->row) {
    const int count = frame.timeline.length(frame.step, tree->row->buffer);
    const float name = row.cut_left(60).width();
    if (!low)
      draw::text({row.right, row.top - 9}, Font::axis, theme::muted,
                 count == 1 ? fmt::format("for node {}", tree->row_first)
                            : fmt::format("for nodes {} to {}", format_count(tree->row_first),
                                          format_count(tree->row_first + count - 1)),
                 Align::right);
    draw_value_row(frame, *tree->row, row.inset(0, 2), name);
  }

  const TreeNode* node =
      pointer.hovered && !pointer.dragging ? painter.node_at(pointer.at) : nullptr;
  if (node == nullptr) return;
  const std::optional<int> item = painter.item_at(*node, pointer.at);
  if (pointer.clicked) item ? select_item(frame, *item) : frame.select({nodes, node->id});
  ui::tooltip(fmt::format("Node {}: {}{}", node->id,
                          counted(count_of(node->node), points ? "point" : "triangle"),
                          node->has_plane() ? "\n" + test_text(frame, *node) : ""));
}

bool tree_applies(const RunInfo& run) {
  return geometry_buffer(*run.timeline) >= 0 && run.timeline->find(Role::nodes) >= 0;
}

}  // namespace

ViewType tree_view() { return {"tree", "Tree", make_view<TreeView>, tree_applies}; }

}  // namespace warpwalk
