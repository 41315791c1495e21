// The split view: one node's points drop onto its axis, are put in order, and are cut in two.
#include <fmt/core.h>

#include <cmath>

#include "app/views/marks.hpp"
#include "app/views/overlay_painter.hpp"
#include "app/views/tree_marks.hpp"
#include "app/views/view.hpp"
#include "app/worker/queries/space.hpp"
#include "app/worker/queries/split.hpp"
#include "gpu/base/format.hpp"
#include "gpu/raster/node_histogram.hpp"

namespace warpwalk {
namespace {

constexpr float split_gutter = 64;

class SplitPainter {
 public:
  /// `ends` are the x of the cell's two sides in the space view above, if the wires start there.
  SplitPainter(Frame& frame, const SplitQuery::Answer& split, Rect area,
               std::optional<Interval> ends)
      : frame_(frame), split_(split), node_(split.node), joined_(ends.has_value()) {
    // What the step did is shown one thing after another.
    const std::array active = {split.chooses_axis, split.reorders, split.cuts};
    float time = forward_blend(frame) * static_cast<float>(std::ranges::count(active, true));
    const auto next_share = [&](bool is_active) {
      return is_active ? std::clamp(std::exchange(time, time - 1), 0.0F, 1.0F) : 1;
    };
    dropped_ = next_share(split.chooses_axis);
    sorted_ = next_share(split.reorders);
    cut_ = split.middle ? next_share(split.cuts) : 0;

    footer_ = area.cut_bottom(38);
    const float widest = 72.0F * static_cast<float>(std::max<std::size_t>(split.entries.size(), 2));
    const float margin = std::max(area.width() - widest, 0.0F) / 2;
    footer_ = footer_.inset(margin, 0);
    Rect band = area.cut_bottom(std::clamp(area.height() * 0.4F, 40.0F, 84.0F));
    if (split.row) row_ = band.cut_bottom(std::min(band.height() * 0.4F, 24.0F)).inset(margin, 2);
    cards_ = band.inset(margin, 1);
    above_ = area;
    area.right -= split_gutter - 14;  // For the axis's last number.
    axis_ = ends ? Rect{static_cast<float>(ends->low), area.top, static_cast<float>(ends->high),
                        area.top}
                 : area.cut_top(has_cards() ? std::min(area.height() * 0.55F, 80.0F)
                                            : area.height() * 0.62F);
  }

  void paint() const {
    if (node_.has_axis()) {
      if (!joined_) axis();
      wires();
      if (!joined_ && !has_cards()) histogram();
    } else {
      extents();
    }
    std::vector<Rect> boxes;
    for (std::size_t at = 0; at < split_.entries.size(); ++at) boxes.push_back(box_of(at));
    has_cards() ? cards(boxes) : bars(boxes);
    draw_row_name(cards_, split_gutter, frame_.run_info.buffer(split_.order).name, split_.reorders);
    if (split_.row) draw_value_row(frame_, *split_.row, row_, split_gutter, boxes);
    plane();
    // A median's plane passes through a point, whose letter must stay readable.
    if (node_.has_axis() && !joined_ && has_cards()) points();
    follow_mouse(boxes);
  }

 private:
  using Entry = SplitQuery::Entry;

  bool has_cards() const { return split_.lists_all() && split_.entries.size() <= 64; }
  Interval range() const {
    return {node_.cell.low[node_.node.axis], node_.cell.high[node_.node.axis]};
  }
  float x_of(double along) const {
    return axis_.across(std::isfinite(along + range().extent()) ? share_of(along, range()) : 0);
  }
  float along_of(const Entry& entry) const {
    return glm::mix(entry.earlier_along, entry.along, sorted_);
  }
  bool is_right(const Entry& entry) const { return split_.middle && entry.place >= *split_.middle; }
  Colour colour_of(bool right, bool for_lines = false) const {
    const auto colour = for_lines ? line_colour : node_colour;
    return mix(colour(node_.tree_path), colour(node_.tree_path.child(right)), cut_);
  }
  float gap() const { return 12 * cut_; }

  Rect box_of(std::size_t at) const {
    const Entry& entry = split_.entries[at];
    const double slot =
        static_cast<double>(at) + double{1 - sorted_} * (entry.earlier_place - entry.place);
    const float shift = is_right(entry) ? gap() : 0;
    return cell_in_row(
        {cards_.left + shift, cards_.top, cards_.right - gap() + shift, cards_.bottom}, slot,
        split_.entries.size());
  }

  /// Before there is an axis: how far the measured box reaches along each.
  void extents() const {
    if (!split_.measured) return;
    const int dimensions =
        frame_.run_info.buffer(frame_.timeline.find(Role::points)).type.field_count();
    const glm::vec3 sides = node_.cell.high - node_.cell.low;
    const double longest = std::max({sides.x, sides.y, sides.z});
    const Colour colour = split_.measures ? theme::write : theme::read;
    Rect rows = above_.with_height(std::min(above_.height() - 8, 84.0F));
    const float height = rows.height() / static_cast<float>(dimensions);
    for (int axis = 0; axis < dimensions; ++axis) {
      Rect row = rows.cut_top(height);
      const Rect words = row.cut_right(std::min(190.0F, row.width() / 2));
      row = row.with_height(std::min(height - 4, 12.0F));
      const Interval cell{node_.cell.low[axis], node_.cell.low[axis] + longest};
      const Interval box{split_.measured->low[axis], split_.measured->high[axis]};
      draw::text(row.left_middle() - Vec2(8, 1), Font::strong, theme::secondary, axis_names[axis],
                 Align::right);
      draw::fill({row.left, row.top, row.across(share_of(node_.cell.high[axis], cell)), row.bottom},
                 theme::rule, 3);
      const auto text = [&](double at) { return coordinate_text(frame_, node_.cell, axis, at); };
      draw::text_in(
          words.inset(10, 0), Font::label, colour,
          box.low <= box.high ? fmt::format("{} to {}", text(box.low), text(box.high)) : "empty");
      if (!(box.low <= box.high)) continue;
      const Rect bar{row.across(share_of(box.low, cell)), row.top,
                     row.across(share_of(box.high, cell)), row.bottom};
      const float grown = split_.measures ? forward_blend(frame_) : 1;
      draw::fill(bar.inset(bar.width() * (1 - grown) / 2 - 1, 0), colour, 3);
    }
  }

  void axis() const {
    const int axis = node_.node.axis;
    draw::line({axis_.left, axis_.bottom}, {axis_.right, axis_.bottom},
               split_.chooses_axis ? theme::write : theme::secondary, theme::wire);
    draw::text({axis_.left - 16, axis_.bottom - 18}, Font::strong,
               split_.chooses_axis ? theme::write : theme::text, axis_names[axis], Align::right);
    const std::string high = coordinate_text(frame_, node_.cell, axis, range().high);
    draw::text({axis_.left - 14, axis_.bottom + 1}, Font::axis, theme::muted,
               coordinate_text(frame_, node_.cell, axis, range().low), Align::right);
    draw::text_in(
        {axis_.right + 14, axis_.bottom - 8, axis_.right + split_gutter + 6, axis_.bottom + 10},
        Font::axis, theme::muted, high);
  }

  /// From each point's place on the axis to its place in `order`. In order, none cross.
  void wires() const {
    const bool few = split_.entries.size() <= 32;
    for (std::size_t at = 0; at < split_.entries.size(); at += has_cards() ? 1 : 2) {
      const Entry& entry = split_.entries[at];
      if (entry.point < 0) continue;
      const bool selected = is_item_selected(frame_, entry.point);
      const Colour colour =
          selected ? frame_.selection_colour()
                   : with_alpha(colour_of(is_right(entry), true), (few ? 0.8F : 0.5F) * dropped_);
      draw::wire({x_of(along_of(entry)), axis_.bottom}, {box_of(at).centre().x, cards_.top}, colour,
                 colour, few || selected ? theme::wire : 1);
    }
  }

  /// Labels that would overlap are stacked, and if some do not fit, none is drawn.
  void points() const {
    constexpr float radius = 9;
    std::vector<Entry> by_position = split_.entries;
    std::erase_if(by_position, [](const Entry& entry) { return entry.point < 0; });
    std::ranges::sort(by_position, {}, [&](const Entry& entry) { return x_of(entry.along); });
    std::vector<float> taken_to(std::max(static_cast<int>(axis_.height() / (2 * radius)), 0),
                                -1e9F);
    std::vector<float> heights;
    for (const Entry& entry : by_position) {
      const float x = x_of(entry.along);
      const auto free =
          std::ranges::find_if(taken_to, [&](float end) { return end <= x - radius; });
      if (free == taken_to.end()) break;
      *free = x + radius;
      heights.push_back(static_cast<float>(free - taken_to.begin()) * 2 * radius + radius + 5);
    }
    const bool labelled = has_item_labels(frame_) && heights.size() == by_position.size();
    for (std::size_t at = 0; at < by_position.size(); ++at) {
      const Entry& entry = by_position[at];
      const Vec2 foot(x_of(entry.along), glm::mix(axis_.top, axis_.bottom, dropped_));
      const Colour colour = colour_of(is_right(entry), true);
      if (labelled) draw::line(foot, foot - Vec2(0, heights[at] - radius), colour);
      draw::dot(foot, 3.5F, colour);
    }
    for (std::size_t at = 0; at < by_position.size() && labelled; ++at) {
      const Entry& entry = by_position[at];
      draw_item(frame_,
                {x_of(entry.along), glm::mix(axis_.top, axis_.bottom, dropped_) - heights[at]},
                radius, entry.point, colour_of(is_right(entry)));
    }
  }

  void histogram() const {
    constexpr int bins = node_histogram_bins;
    unsigned tallest = 1;
    for (int bin = 0; bin < bins; ++bin)
      tallest = std::max(tallest, split_.histogram[bin] + split_.histogram[bins + bin]);
    for (int bin = 0; bin < bins; ++bin) {
      Rect column = cell_in_row(axis_, bin, bins);
      for (const bool right : {false, true}) {
        const unsigned count = split_.histogram[right ? bins + bin : bin];
        const float share = static_cast<float>(count) / static_cast<float>(tallest) * dropped_;
        if (count > 0)
          draw::fill(column.cut_bottom(std::max(share * axis_.height(), 2.0F)), colour_of(right));
      }
    }
  }

  void cards(const std::vector<Rect>& boxes) const {
    std::vector<std::string> names;
    std::vector<std::string> numbers;
    for (const Entry& entry : split_.entries) {
      names.push_back(entry.point < 0           ? "–"
                      : has_item_labels(frame_) ? item_label(frame_, entry.point)
                                                : std::to_string(entry.point));
      numbers.push_back(entry.point < 0 || !node_.has_axis()
                            ? ""
                            : coordinate_text(frame_, node_.cell, node_.node.axis, entry.along));
    }
    const float width = boxes.empty() ? 0 : boxes.front().width() - 1;
    const auto name_font = font_for_all(names, width - 2, {Font::title, Font::strong, Font::tiny});
    const auto number_font = node_.has_axis() && cards_.height() >= 34
                                 ? font_for_all(numbers, width, {Font::code, Font::tiny})
                                 : std::nullopt;
    if (!name_font && !number_font) return bars(boxes);
    for (std::size_t at = 0; at < boxes.size(); ++at) {
      const Colour colour = colour_of(is_right(split_.entries[at]));
      Rect box = boxes[at];
      draw::fill(box, mix(theme::canvas, colour, 0.24F), theme::cell_radius);
      if (number_font)
        draw::text(box.cut_bottom(box.height() * 0.45F).centre(), *number_font,
                   with_alpha(theme::text, dropped_), numbers[at], Align::centre);
      draw::fill(box, colour, theme::cell_radius);
      if (name_font)
        draw::text(box.centre(), *name_font, theme::ink_on(colour), names[at], Align::centre);
    }
  }

  /// A bar's height is its point's coordinate, so a sorted range is a ramp.
  void bars(const std::vector<Rect>& boxes) const {
    for (std::size_t at = 0; at < boxes.size(); ++at) {
      const Entry& entry = split_.entries[at];
      const Colour colour = entry.point < 0 ? theme::control : colour_of(is_right(entry));
      Rect box = boxes[at];
      draw::fill(box, mix(theme::canvas, colour, node_.has_axis() ? 0.2F : 0.6F));
      if (!node_.has_axis() || entry.point < 0) continue;
      draw::fill(
          box.cut_bottom(2 + (box.height() - 2) * share_of(along_of(entry), range()) * dropped_),
          colour);
    }
  }

  void plane() const {
    const int count = node_.node.count();
    if (!node_.has_plane() || (split_.middle && cut_ == 0)) {
      draw::text(
          footer_.centre(), Font::label, theme::muted,
          counted(count, "point") +
              (split_.lists_all() ? ""
                                  : fmt::format(", of which {} are drawn", split_.entries.size())),
          Align::centre);
      return;
    }
    const Vec2 foot(x_of(node_.node.split), axis_.bottom);
    const Colour colour = with_alpha(theme::write, split_.middle ? cut_ : dropped_);
    draw::line({foot.x, axis_.top}, foot, colour, 2.5F);
    if (!split_.middle)
      return draw_pill(footer_.centre(), Font::strong, test_text(frame_, node_), colour);
    const auto left =
        std::ranges::count_if(split_.entries, [&](const Entry& entry) { return !is_right(entry); });
    const float x = cards_.left + gap() / 2 +
                    (cards_.width() - gap()) * static_cast<float>(left) /
                        std::max(static_cast<float>(split_.entries.size()), 1.0F);
    draw::wire(foot, {x, cards_.top}, colour, colour, 2.5F);
    draw::line({x, cards_.top}, {x, footer_.top + 10}, colour, 2.5F);
    draw_sides(frame_, node_, footer_, x,
               {*split_.middle - node_.node.begin, node_.node.end - *split_.middle}, "point", cut_);
  }

  void follow_mouse(const std::vector<Rect>& boxes) const {
    const ui::Pointer pointer = ui::area("cards", cards_);
    for (std::size_t at = 0; at < boxes.size(); ++at) {
      const Entry& entry = split_.entries[at];
      if (is_item_selected(frame_, entry.point))
        draw::outline(boxes[at].inset(-1, -1), frame_.selection_colour(), theme::cell_radius, 2);
      mark_if_has_finding(frame_, {split_.order, entry.place}, boxes[at]);
      if (!pointer.hovered || !boxes[at].contains(pointer.at)) continue;
      if (pointer.clicked) select_item(frame_, entry.point);
      ui::tooltip(fmt::format(
          "{}: point {}{}", frame_.run_info.cell_name(frame_.step, {split_.order, entry.place}),
          entry.point,
          node_.has_axis()
              ? fmt::format("\n{} = {}", axis_names[node_.node.axis],
                            coordinate_text(frame_, node_.cell, node_.node.axis, entry.along))
              : ""));
    }
  }

  Frame& frame_;
  const SplitQuery::Answer& split_;
  const TreeNode& node_;
  bool joined_;
  // Each goes from 0 to 1.
  float dropped_;
  float sorted_;
  float cut_;
  Rect above_;  ///< All that is above the cards.
  Rect axis_;   ///< The axis is its bottom edge.
  Rect cards_;
  Rect row_;
  Rect footer_;
};

/// The x of the node's sides in the space view, if that drops the points onto this view's wires.
std::optional<Interval> ends_in_space(const Frame& frame, const TreeNode& node, Rect area) {
  const Reply<SpaceQuery> space = frame.session.latest<SpaceQuery>();
  if (!space || space->picture == nullptr || !is_view_shown(frame, "space") ||
      !joins_split(*space.query, *space, node))
    return std::nullopt;
  // The two views begin at the same x, but the space view may be narrower.
  area.right = area.left + static_cast<float>(space->picture->width) / frame.scale;
  const OverlayPainter overlay(space->projection,
                               Vec2(space->picture->width, space->picture->height), area, true);
  return Interval{overlay.project(node.cell.low).x, overlay.project(node.cell.high).x};
}

class SplitView final : public View {
 public:
  ViewSize size(const Frame& /*frame*/, Rect /*area*/) const override { return {.weight = 2}; }
  void draw(Frame& frame, Rect area, Gutters gutters) override;
};

void SplitView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  const Reply<SplitQuery> split =
      frame.session.ask(SplitQuery{frame.state.selection, frame.state.playback.by_level});
  const std::optional<Interval> ends =
      split ? ends_in_space(frame, split->node, area) : std::nullopt;
  const float top = area.top;
  ui::Header header(area, "Split", theme::view_padding);
  if (!split || split->order < 0) return;
  const TreeNode& node = split->node;
  if (!ends) {
    header.note(!split->has_tree ? "the input"
                : node.has_axis()
                    ? fmt::format("node {}, along {}", node.id, axis_names[node.node.axis])
                : split->measured ? fmt::format("node {}, and its box", node.id)
                                  : fmt::format("node {}", node.id));
  }
  area = {area.left + split_gutter, area.top - 6, area.right - 20, area.bottom - 4};
  constexpr float tallest = 340;
  if (ends) area.top = top;
  if (!ends) area = area.with_height(std::min(area.height(), tallest));
  SplitPainter(frame, *split, area, ends).paint();
}

bool split_applies(const RunInfo& run) {
  const Timeline& timeline = *run.timeline;
  return timeline.find(Role::points) >= 0 && timeline.find(Role::triangles) < 0 &&
         timeline.find(Role::nodes) >= 0 && timeline.find(Role::order) >= 0;
}

/// A tree whose nodes all come at once has no steps to show here.
bool split_is_default(const RunInfo& run, const ViewSet& /*special*/) {
  return levels_of(run).size() > 1;
}

}  // namespace

ViewType split_view() {
  return {"split", "Split", make_view<SplitView>, split_applies, split_is_default};
}

}  // namespace warpwalk
