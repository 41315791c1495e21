// The events view: a node's triangles as intervals on an axis, their events, and their sides.
#include "app/worker/queries/events.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "app/views/marks.hpp"
#include "app/views/overlay_painter.hpp"
#include "app/views/tree_marks.hpp"
#include "app/views/view.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

using EventKind = EventsQuery::Event::Kind;

constexpr float events_gutter = 98;

Colour event_colour(EventKind kind) {
  return kind == EventKind::start ? theme::good
         : kind == EventKind::end ? theme::keyword
                                  : theme::number;
}

/// A start points right, an end points left, and a planar event is a diamond.
void draw_event(Vec2 at, EventKind kind, float size, Colour colour) {
  if (kind != EventKind::end) draw::arrowhead(at + Vec2(size, 0), {1, 0}, size, colour);
  if (kind != EventKind::start) draw::arrowhead(at - Vec2(size, 0), {-1, 0}, size, colour);
}

class EventsPainter {
 public:
  EventsPainter(Frame& frame, const EventsQuery::Answer& answer, Rect area)
      : frame_(frame), answer_(answer), node_(*answer.node), blend_(forward_blend(frame)) {
    const float row = std::clamp(area.height() / 13, 16.0F, 24.0F);
    legend_ = area.cut_top(16);
    area.cut_top(4);
    rows_ = area.cut_bottom(std::max(3 * row, row + 36));
    wires_ = area.cut_bottom(std::clamp(area.height() * 0.2F, 12.0F, 56.0F));
    plot_ = area;
    row_height_ = rows_.height() / 3;
  }

  void paint() const {
    axis();
    intervals();
    counts();
    if (answer_.handed_down && answer_.children) {
      children();
    } else if (answer_.classified) {
      sides();
    } else {
      events();
    }
    plane();
    legend();
  }

 private:
  using Extent = EventsQuery::Extent;

  /// Whether the step shown writes the buffer.
  bool writes(Role role) const {
    return answer_.step == frame_.step && written_buffer(frame_.timeline, frame_.step, role) >= 0;
  }
  float progress(Role role) const { return writes(role) ? blend_ : 1; }
  float x_of(double position) const {
    const Interval range{node_.cell.low[answer_.axis], node_.cell.high[answer_.axis]};
    return plot_.across(std::isfinite(position + range.extent()) ? share_of(position, range) : 0);
  }
  Rect row(int number) const {
    const float top = rows_.top + static_cast<float>(number) * row_height_;
    return {rows_.left, top, rows_.right, top + row_height_ - 4};
  }
  Colour side_colour(int side) const { return line_colour(node_.tree_path.child(side == 1)); }
  Colour colour_of(const Extent& extent) const {
    // The intervals fade behind the curves of the counts.
    const bool faded = !answer_.candidates.empty() && !answer_.classified;
    const Colour plain = mix(theme::canvas, line_colour(node_.tree_path), faded ? 0.35F : 0.7F);
    if (!answer_.classified || !node_.has_plane()) return plain;
    const auto [left, right] = extent.goes;
    return mix(plain,
               left && right   ? theme::write
               : left || right ? side_colour(right ? 1 : 0)
                               : theme::finding,
               progress(Role::sides));
  }

  void axis() const {
    draw::fill(plot_.inset(-6, 0), theme::panel, theme::cell_radius);
    draw::line({plot_.left, plot_.bottom}, {plot_.right, plot_.bottom}, theme::secondary, 1.2F);
    const auto text = [&](const glm::vec3& corner) {
      return coordinate_text(frame_, node_.cell, answer_.axis, corner[answer_.axis]);
    };
    draw::text({plot_.left - 12, plot_.bottom}, Font::axis, theme::secondary,
               fmt::format("{} = {}", axis_names[answer_.axis], text(node_.cell.low)),
               Align::right);
    draw::text_in({plot_.right + 9, plot_.bottom - 9, plot_.right + 60, plot_.bottom + 9},
                  Font::axis, theme::secondary, text(node_.cell.high));
  }

  void interval(Rect line, Interval along, Colour colour) const {
    // A planar box is wider than the plane, so that it shows when it lies in that.
    const float margin = along.extent() == 0 ? 4 : 1;
    draw::fill({x_of(along.low) - margin, line.top, x_of(along.high) + margin, line.bottom}, colour,
               2);
  }

  /// A row for each box, from the one that starts first.
  void intervals() const {
    std::vector<Extent> extents = answer_.extents;
    std::ranges::stable_sort(extents, {},
                             [&](const Extent& extent) { return x_of(extent.along.low); });
    const float height =
        std::min((plot_.height() - 8) / std::max(static_cast<float>(extents.size()), 1.0F), 26.0F);
    Rect rows = plot_.with_height(height * static_cast<float>(extents.size()));
    const ui::Pointer pointer = ui::area("intervals", rows);
    for (const Extent& extent : extents) {
      const Rect whole = rows.cut_top(height);
      const Rect line = whole.with_height(std::clamp(height * 0.6F, 1.5F, 10.0F));
      const bool is_handed_down = extent.copies[0] || extent.copies[1];
      interval(line, extent.along, with_alpha(colour_of(extent), is_handed_down ? 0.3F : 1));
      const bool both = extent.copies[0] && extent.copies[1];
      const bool clipping = writes(Role::bounds) && !writes(Role::references);
      for (const int side : {0, 1}) {
        if (!extent.copies[side]) continue;
        const Interval now = extent.copies[side]->second;
        const double share = clipping ? blend_ : 1;
        const float shift = both ? (side == 0 ? -0.3F : 0.3F) * height : 0;
        interval(Rect::around(line.centre() + Vec2(0, shift), 0,
                              both ? line.height() * 0.8F : line.height()),
                 {std::lerp(extent.along.low, now.low, share),
                  std::lerp(extent.along.high, now.high, share)},
                 side_colour(side));
      }
      const Vec2 start(x_of(extent.along.low), line.centre().y);
      const Vec2 end(x_of(extent.along.high), line.centre().y);
      if (!answer_.events.empty() && !answer_.classified) {
        const float size = std::clamp(height * 0.6F, 4.5F, 10.0F) * (answer_.sorted ? 1 : blend_);
        const bool planar = extent.along.extent() == 0;
        for (const EventKind kind : {EventKind::start, EventKind::end}) {
          draw_event(kind == EventKind::start ? start : end, kind, size,
                     event_colour(planar ? EventKind::planar_open : kind));
        }
      }
      if (height >= 9)
        draw::text(start - Vec2(11, 0), height >= 14 ? Font::strong : Font::tiny, theme::text,
                   item_label(frame_, extent.triangle), Align::right);
      if (is_item_selected(frame_, extent.triangle))
        draw::outline({start.x - 4, line.top - 3, end.x + 4, line.bottom + 3},
                      frame_.selection_colour(), 3, 2);
      if (!pointer.hovered || !whole.contains(pointer.at)) continue;
      if (pointer.clicked) select_item(frame_, extent.triangle);
      ui::tooltip(
          fmt::format("Triangle {}: {} from {} to {}", extent.triangle, axis_names[answer_.axis],
                      coordinate_text(frame_, node_.cell, answer_.axis, extent.along.low),
                      coordinate_text(frame_, node_.cell, answer_.axis, extent.along.high)));
    }
  }

  /// The counts on each side of a plane at each event, as step curves.
  void counts() const {
    if (answer_.candidates.empty() || answer_.classified) return;
    const Interval range{0, std::max(node_.node.count(), 1) * 1.0};
    const auto shown = static_cast<std::size_t>(progress(Role::candidates) *
                                                static_cast<float>(answer_.candidates.size()));
    for (const int side : {0, 1}) {
      std::vector<Vec2> curve;
      for (const Candidate& plane : std::span(answer_.candidates).first(shown)) {
        const Vec2 at(x_of(plane.position),
                      glm::mix(plot_.bottom - 2, plot_.top + 2,
                               share_of(side == 0 ? plane.left : plane.right, range)));
        // A box counts on the left from just after its start, and on the right until its end.
        if (!curve.empty())
          curve.push_back(side == 0 ? Vec2(curve.back().x, at.y) : Vec2(at.x, curve.back().y));
        curve.push_back(at);
      }
      for (std::size_t at = 1; at < curve.size(); ++at)
        draw::line(curve[at - 1], curve[at], side_colour(side), 2.5F);
    }
    draw::text({plot_.right + 9, plot_.top + 6}, Font::axis, side_colour(0),
               format_count(node_.node.count()));
  }

  void plane() const {
    if (!node_.has_plane() || node_.node.axis != answer_.axis) return;
    const float x = x_of(node_.node.split);
    const float grown = answer_.classified ? 1 : progress(Role::nodes);
    draw::line({x, glm::mix(plot_.bottom, plot_.top, grown)}, {x, plot_.bottom + 4}, theme::write,
               2.5F);
    if (answer_.handed_down) return;
    const std::string test = test_text(frame_, node_);
    draw_pill({x, plot_.bottom + 13}, Font::label, test, with_alpha(theme::write, grown));
  }

  /// Cells with their triangles' labels, if all of those fit.
  void triangle_cells(const std::vector<Rect>& boxes, const std::vector<int>& triangles,
                      const std::vector<Colour>& colours) const {
    std::vector<std::string> labels(triangles.size());
    std::ranges::transform(triangles, labels.begin(), [&](int triangle) {
      return has_item_labels(frame_) ? item_label(frame_, triangle) : std::to_string(triangle);
    });
    const auto font = font_for_all(labels, boxes.empty() ? 0 : boxes.front().width() - 2,
                                   {Font::strong, Font::tiny});
    const ui::Pointer pointer = ui::area("triangles", row(0));
    for (std::size_t at = 0; at < boxes.size(); ++at) {
      draw::fill(boxes[at], colours[at], 3);
      if (font)
        draw::text(boxes[at].centre(), *font, theme::ink_on(colours[at]), labels[at],
                   Align::centre);
      if (is_item_selected(frame_, triangles[at]))
        draw::outline(boxes[at].inset(-1, -1), frame_.selection_colour(), 3, 2);
      if (pointer.clicked && boxes[at].contains(pointer.at)) select_item(frame_, triangles[at]);
    }
  }

  void row_name(Role role) const {
    if (const int buffer = frame_.timeline.find(role); buffer >= 0)
      draw_row_name(row(0), events_gutter, frame_.run_info.buffer(buffer).name, writes(role));
  }

  void value_rows(const std::vector<ValueRow>& rows) const {
    for (int at = 0; at < std::min<int>(static_cast<int>(rows.size()), 2); ++at)
      draw_value_row(frame_, rows[at], row(at + 1), events_gutter);
  }

  /// A wire goes from each event's position to its place in the buffer. Once sorted, none cross.
  void events() const {
    const std::size_t count = answer_.events.size();
    if (count == 0) return;
    const float sorting = answer_.sorted ? progress(Role::event_keys) : 1;
    std::vector<Rect> boxes;
    std::vector<int> triangles;
    std::vector<Colour> colours;
    for (const EventsQuery::Event& event : answer_.events) {
      const bool closes = event.kind == EventKind::end || event.kind == EventKind::planar_close;
      const double written_at = std::clamp(
          (event.box - node_.node.begin + (closes ? 0.5 : 0)) / node_.node.count(), 0.0, 1.0);
      boxes.push_back(cell_in_row(row(0),
                                  std::lerp(written_at * static_cast<double>(count),
                                            static_cast<double>(boxes.size()), double{sorting}),
                                  count));
      triangles.push_back(event.triangle);
      colours.push_back(event_colour(event.kind));
      const Colour wire = is_item_selected(frame_, event.triangle)
                              ? frame_.selection_colour()
                              : with_alpha(colours.back(), answer_.sorted ? 0.7F : 0.7F * blend_);
      draw::wire({x_of(event.position), wires_.top}, {boxes.back().centre().x, wires_.bottom}, wire,
                 wire, count <= 32 ? theme::wire : 1);
    }
    triangle_cells(boxes, triangles, colours);
    row_name(Role::event_boxes);
    value_rows(answer_.event_rows);
  }

  void sides() const {
    std::vector<Rect> boxes;
    std::vector<int> triangles;
    std::vector<Colour> colours;
    for (const Extent& extent : answer_.extents) {
      boxes.push_back(
          cell_in_row(row(0), static_cast<double>(boxes.size()), answer_.extents.size()));
      triangles.push_back(extent.triangle);
      colours.push_back(colour_of(extent));
      const Colour wire = with_alpha(colours.back(), 0.5F);
      draw::wire({x_of((extent.along.low + extent.along.high) / 2), wires_.top},
                 {boxes.back().centre().x, wires_.bottom}, wire, wire, 1);
    }
    triangle_cells(boxes, triangles, colours);
    row_name(Role::references);
    value_rows(answer_.box_rows);
  }

  /// The children's references, where a triangle that straddles the plane is twice.
  void children() const {
    struct Copy {
      int place;
      int side;
      const Extent* extent;
    };
    std::vector<Copy> copies;
    for (const Extent& extent : answer_.extents) {
      for (const int side : {0, 1}) {
        if (extent.copies[side]) copies.push_back({extent.copies[side]->first, side, &extent});
      }
    }
    std::ranges::sort(copies, {}, &Copy::place);
    std::vector<Rect> boxes;
    std::vector<int> triangles;
    std::vector<Colour> colours;
    for (const auto& [place, side, extent] : copies) {
      boxes.push_back(cell_in_row(row(0), static_cast<double>(boxes.size()), copies.size()));
      triangles.push_back(extent->triangle);
      const Colour colour = extent->goes[1 - side] ? theme::write : side_colour(side);
      colours.push_back(mix(theme::control, colour, progress(Role::references)));
      const Interval along = extent->copies[side]->second;
      draw::wire({x_of((along.low + along.high) / 2), wires_.top},
                 {boxes.back().centre().x, wires_.bottom}, with_alpha(colour, 0.5F),
                 with_alpha(colour, 0.5F), 1);
    }
    triangle_cells(boxes, triangles, colours);
    row_name(Role::references);
    const auto left = static_cast<double>(std::ranges::count(copies, 0, &Copy::side));
    draw_sides(frame_, node_, {rows_.left, row(0).bottom, rows_.right, rows_.bottom},
               rows_.across(left / std::max(static_cast<double>(copies.size()), 1.0)),
               answer_.children->counts, "triangle", 1);
  }

  void legend() const {
    float x = legend_.left - 24;
    const auto entry = [&](Colour colour, const std::string& text,
                           std::optional<EventKind> kind = {}) {
      const Vec2 at(x + 6, legend_.centre().y);
      if (x + 18 + draw::text_width(Font::axis, text) > legend_.right + 48) return;
      if (kind) draw_event(at, *kind, 6, colour);
      if (!kind) draw::fill(Rect::around(at, 12, 4), colour);
      x = draw::text(at + Vec2(11, 0), Font::axis, theme::secondary, text) + 14;
    };
    if (answer_.classified && node_.has_plane()) {
      const int count = node_.node.count();
      const std::array<int, 2> sides =
          answer_.children ? answer_.children->counts : std::array<int, 2>{};
      const bool is_lost = std::ranges::any_of(
          answer_.extents, [](const Extent& extent) { return !extent.goes[0] && !extent.goes[1]; });
      const auto number = [&](int amount) {
        return answer_.children ? format_count(amount) + " " : "";
      };
      entry(side_colour(0), number(sides[0]) + "left");
      entry(side_colour(1), number(sides[1]) + "right");
      entry(theme::write,
            (is_lost || sides[0] + sides[1] < count ? "" : number(sides[0] + sides[1] - count)) +
                "on both sides");
      if (is_lost) entry(theme::finding, "on neither");
    } else if (answer_.classified) {
      entry(colour_of(Extent()), "stays in this leaf");
    } else if (answer_.events.empty()) {
      entry(colour_of(Extent()), "a triangle’s box");
    } else {
      entry(event_colour(EventKind::start), "start", EventKind::start);
      entry(event_colour(EventKind::end), "end", EventKind::end);
      entry(event_colour(EventKind::planar_open), "planar", EventKind::planar_open);
      if (answer_.candidates.empty()) return;
      entry(side_colour(0), "left count");
      entry(side_colour(1), "right count");
    }
  }

  Frame& frame_;
  const EventsQuery::Answer& answer_;
  const TreeNode& node_;
  float blend_;
  float row_height_;
  Rect legend_;
  Rect plot_;
  Rect wires_;
  Rect rows_;
};

class EventsView final : public View {
 public:
  ViewSize size(const Frame& /*frame*/, Rect /*area*/) const override { return {.weight = 3.6F}; }
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  std::optional<int> axis_;
};

void EventsView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  ui::Header header(area, "Events", theme::view_padding);
  for (const int axis : {2, 1, 0}) {
    if (header.chip(axis_names[axis], axis_ == axis,
                    "Keeps to this axis. Otherwise it is the node’s own, or its widest."))
      axis_ = axis_ == axis ? std::nullopt : std::optional(axis);
  }
  const Reply<EventsQuery> events = frame.session.ask(EventsQuery{frame.state.selection, axis_});
  if (!events) return;
  if (!events->node || events->extents.empty()) {
    draw::text(area.centre() - Vec2(0, 14), Font::control, theme::muted,
               events->node && events->node->node.count() == 0
                   ? fmt::format("Node {} is empty.", events->node->id)
                   : "The triangles have no boxes yet.",
               Align::centre);
    return;
  }
  const int count = events->node->node.count();
  header.note(fmt::format(
      "node {} · {}{}{}", events->node->id, counted(count, "triangle"),
      count > std::ssize(events->extents) ? fmt::format(", {} drawn", events->extents.size()) : "",
      events->step < frame.step ? fmt::format(" · as at step {}", events->step) : ""));
  EventsPainter(frame, *events,
                {area.left + events_gutter + 8, area.top - 8, area.right - 56, area.bottom - 4})
      .paint();
}

bool events_applies(const RunInfo& run) {
  return std::ranges::all_of(std::array{Role::triangles, Role::nodes, Role::bounds,
                                        Role::references, Role::event_keys, Role::event_boxes},
                             [&](Role role) { return run.timeline->find(role) >= 0; });
}

}  // namespace

ViewType events_view() { return {"events", "Events", make_view<EventsView>, events_applies}; }

}  // namespace warpwalk
