// The warp view: lanes across, executed lines down, and the variables under them.
#include "app/views/view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/views/warp/header.hpp"
#include "app/views/warp/strips.hpp"
#include "app/views/warp/variables.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr float count_gutter = 42;
constexpr float lane_axis_height = 20;
constexpr float legend_height = 28;

LaneColumns lane_columns(Rect area) {
  const float room = area.width() - count_gutter - std::max(area.width() * 0.265F, 150.0F);
  const float pitch = std::clamp(std::floor(room / warp_size), 4.0F, 24.0F);
  return {std::min(std::round(area.right) - count_gutter - pitch * warp_size, area.left + 560),
          pitch};
}

Rect strip_box(const WarpStrip& strip, float top, Rect area) {
  return {area.left, std::round(top + strip.top), area.right, std::round(top + strip.bottom())};
}

void draw_no_lines(const std::string& why, Rect area) {
  const std::string text = why.empty() ? "Following the warp…" : why;
  Vec2 at = area.centre() - Vec2(0, 30);
  for (const std::string_view line : draw::wrap(Font::control, text, area.width() - 48)) {
    draw::text(at, Font::control, theme::muted, line, Align::centre);
    at.y += 20;
  }
}

class WarpView final : public View {
 public:
  ViewSize size(const Frame& /*frame*/, Rect /*area*/) const override {
    return {.weight = lines_ != nullptr && lines_->rows.size() < 6 ? 2.5F : 4};
  }
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  struct LaneOfRow {
    int row;
    int lane;
  };

  /// Returns whether the current row, or the room for it, has changed.
  bool update_layout(const Frame& frame, const WarpPosition& at, const StripPainter& painter,
                     Vec2 size);
  void update_findings(const Frame& frame, const WarpLines& lines);
  void scroll_to(const WarpPosition& at, float height);
  void draw_strips(Frame& frame, const WarpPosition& at, LaneColumns columns, Rect area);
  /// `top` is that of the first strip.
  void draw_brackets(LaneColumns columns, float top, Rect area) const;
  void draw_findings(const WarpPosition& at, LaneColumns columns, float top, Rect area) const;
  void handle_pointer(Frame& frame, const StripPainter& painter, const WarpStrip& strip,
                      const ui::Pointer& pointer, std::optional<int> lane);

  std::shared_ptr<const WarpLines> lines_;
  WarpLayout::Choices choices_;
  std::set<int> unfolded_;
  Vec2 size_{0};
  int row_ = -1;
  WarpLayout layout_;
  double scroll_ = 0;
  /// What `findings_` was worked out from.
  std::tuple<const WarpLines*, const Findings*> findings_of_;
  std::vector<LaneOfRow> findings_;
  VariablesTable variables_;
};

bool WarpView::update_layout(const Frame& frame, const WarpPosition& at,
                             const StripPainter& painter, Vec2 size) {
  const bool is_other = std::exchange(lines_, at.lines) != at.lines;
  if (is_other) unfolded_.clear();
  // Of a whole step, the pass in which a barrier ends it is opened, but not a last pass.
  const bool opens = at.is_at_line || frame.timeline.ends_at_barrier(frame.step);
  const WarpLayout::Choices choices{opens ? at.row : -1,
                                    frame.state.future_hidden ? at.row + 1 : lines_->all_rows().end,
                                    unfolded_};
  const bool is_resized = std::exchange(size_, size) != size;
  if (std::exchange(choices_, choices) != choices || is_other || is_resized)
    layout_ = WarpLayout(*lines_, choices, [&](int row) { return painter.exchange_height(row); });
  const int row = at.is_at_line ? at.row : -2 - frame.step;
  return std::exchange(row_, row) != row || is_other || is_resized;
}

void WarpView::update_findings(const Frame& frame, const WarpLines& lines) {
  constexpr std::size_t most_marks = 32;
  const std::tuple key(&lines, frame.findings.answer);
  if (std::exchange(findings_of_, key) == key) return;
  findings_.clear();
  if (!frame.findings) return;
  const std::int64_t block = frame.stage()->block.count();
  for (const Finding& finding : frame.findings->all) {
    if (!lines.covers(finding.step) || finding.places.empty()) continue;
    for (std::size_t nth = 0; nth < finding.threads.size() && findings_.size() < most_marks;
         ++nth) {
      const std::int64_t thread = finding.threads[nth];
      if (thread / block != lines.block || thread % block / warp_size != lines.warp) continue;
      const auto lane = static_cast<int>(thread % block % warp_size);
      const Place place = finding.places[std::min(nth, finding.places.size() - 1)];
      if (const std::optional<int> row = lines.find_row(finding.step, lane, place, finding.cell))
        findings_.push_back({*row, lane});
    }
  }
}

void WarpView::scroll_to(const WarpPosition& at, float height) {
  const WarpStrip* strip =
      layout_.strip_of(at.is_at_line ? std::max(at.row, 0) : at.step_rows.first);
  if (strip == nullptr) return;
  if (!at.is_at_line) {
    const WarpStrip* last = layout_.strip_of(at.row);
    if (last == nullptr || strip->top < scroll_ || last->bottom() > scroll_ + height)
      scroll_ = strip->top - 2 * WarpLayout::row_height;
    return;
  }
  const bool has_wires =
      strip != &layout_.strips.back() && strip[1].kind == WarpStrip::Kind::exchange;
  const float bottom = (has_wires ? strip + 1 : strip)->bottom();
  const float margin = std::clamp((height - (bottom - strip->top)) / 2, 0.0F, 66.0F);
  scroll_ =
      std::min<double>(std::max<double>(scroll_, bottom + margin - height), strip->top - margin);
}

void WarpView::handle_pointer(Frame& frame, const StripPainter& painter, const WarpStrip& strip,
                              const ui::Pointer& pointer, std::optional<int> lane) {
  if (lane && !has_lane(lines_->present, *lane)) lane.reset();
  if (strip.kind == WarpStrip::Kind::row) {
    frame.pointing.lines_of_cell = {lines_->rows[strip.rows.first].place};
    ui::tooltip(painter.describe(strip.rows.first, lane));
    if (pointer.clicked && !frame.state.future_hidden)
      go_to_row(frame.state, *lines_, strip.rows.first);
    if (pointer.clicked && lane) choose_lane(frame.state, *lines_, *lane);
  } else if (strip.kind == WarpStrip::Kind::fold) {
    ui::tooltip(fmt::format("{}. Click to unfold them.", counted(strip.rows.size(), "line")));
    if (pointer.clicked) unfolded_.insert(strip.loop);
  } else if (strip.kind == WarpStrip::Kind::pass && unfolded_.contains(strip.loop)) {
    ui::tooltip("Click to fold the loop again.");
    if (!pointer.clicked) return;
    unfolded_.erase(strip.loop);
    if (const WarpStrip* first = layout_.strip_of(lines_->loops[strip.loop].first()))
      scroll_ = std::min<double>(scroll_, first->top - WarpLayout::row_height);
  } else if (pointer.clicked && lane) {
    choose_lane(frame.state, *lines_, *lane);
  }
}

void WarpView::draw_brackets(LaneColumns columns, float top, Rect area) const {
  for (const BranchBracket& bracket : layout_.brackets) {
    if (top + bracket.bottom < area.top || top + bracket.top > area.bottom) continue;
    const float x = columns.left - 12.5F + 3 * static_cast<float>(std::min(bracket.nesting, 2));
    const Vec2 from(x, top + bracket.top + 2);
    const Vec2 to(x, top + bracket.bottom - 2);
    const Colour colour = with_alpha(theme::keyword, 0.8F);
    draw::path(std::array{Vec2(columns.left - 3, from.y), from, to, Vec2(columns.left - 5, to.y)},
               colour, 1.2F);
    draw::arrowhead({columns.left - 1, to.y}, {1, 0}, 5, colour);
  }
}

void WarpView::draw_findings(const WarpPosition& at, LaneColumns columns, float top,
                             Rect area) const {
  for (const auto& [row, lane] : findings_) {
    const WarpStrip* strip = layout_.strip_of(row);
    if (strip == nullptr) continue;
    const Rect box = strip_box(*strip, top, area).cut_top(WarpLayout::row_height);
    if (strip->kind == WarpStrip::Kind::row) {
      draw::fill(columns.cell(lane, box.inset(0, 3)), theme::finding, 3);
      if (columns.pitch >= 16) draw::warning(columns.cell(lane, box).centre(), 10, theme::text);
    }
    if (row != at.row || !at.is_at_line) draw::warning({box.left + 16, box.centre().y}, 11);
  }
}

void WarpView::draw_strips(Frame& frame, const WarpPosition& at, LaneColumns columns, Rect area) {
  const StripPainter painter(frame, at, columns, area.left);
  if (update_layout(frame, at, painter, area.size())) scroll_to(at, area.height());
  update_findings(frame, *lines_);
  ui::scroll(area, scroll_, layout_.height() + 4, area.height(), 3 * WarpLayout::row_height);
  const ui::Pointer pointer = ui::area("rows", area);
  const float top = area.top - std::round(static_cast<float>(scroll_));
  const std::span visible(
      std::ranges::upper_bound(layout_.strips, area.top - top, {}, &WarpStrip::bottom),
      std::ranges::lower_bound(layout_.strips, std::max(area.bottom, area.top + 1) - top, {},
                               &WarpStrip::top));
  const auto has_text = [](const WarpStrip& strip) {
    return strip.kind == WarpStrip::Kind::pass || strip.kind == WarpStrip::Kind::split ||
           strip.kind == WarpStrip::Kind::exchange;
  };
  {
    const draw::Clip clip(area);
    for (const WarpStrip& strip : visible) {
      const Rect box = strip_box(strip, top, area);
      if (pointer.hovered && box.contains(pointer.at)) {
        if (strip.kind == WarpStrip::Kind::row || strip.kind == WarpStrip::Kind::fold)
          draw::fill(box.inset(8, 0), theme::band, theme::radius);
        handle_pointer(frame, painter, strip, pointer, columns.lane_at(pointer.at.x));
      }
      if (strip.kind == WarpStrip::Kind::pass && unfolded_.contains(strip.loop))
        draw::chevron({box.left + 38, box.centre().y + 1}, {0, 1}, 4, theme::muted);
      if (!has_text(strip)) painter.draw(strip, box);
    }
    draw_brackets(columns, top, area);
    draw_findings(at, columns, top, area);
  }
  if (at.lane) {
    const bool is_wide = columns.pitch >= 16;
    const Rect column = columns.cell(*at.lane, {0, area.top - (is_wide ? lane_axis_height : 0), 0,
                                                std::min(top + layout_.height() + 1, area.bottom)});
    draw::outline(column.inset(is_wide ? -2 : -1, 0), theme::selection, 5, theme::wire);
  }
  // Notes and values are over the selected lane's outline.
  const draw::Clip clip(area);
  for (const WarpStrip& strip : visible) {
    if (has_text(strip)) painter.draw(strip, strip_box(strip, top, area));
  }
}

void WarpView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  const WarpPosition at = warp_position(frame);
  const bool has_share = draw_warp_header(frame, at, area);
  if (!at) return draw_no_lines(at.why_none, area);
  const LaneColumns columns = lane_columns(area);
  // Loops need room to open their current pass.
  const float rows_height =
      lane_axis_height + legend_height +
      std::max(layout_.height() + 8, lines_ == at.lines && lines_->loops.empty() ? 0.0F : 440.0F);
  variables_.draw(frame, at, columns, rows_height, area);
  if (area.height() > 200) {
    Rect legend = area.cut_bottom(legend_height).inset(theme::view_padding, 0);
    if (!has_share) {
      legend.left =
          draw::text(legend.left_middle(), Font::strong, theme::text,
                     format_share(at.lines->active_share(at.lines->all_rows())) + " active");
    }
    legend.left = std::max(legend.left + 16, columns.left + 1);
    draw_lane_legend(*at.lines, legend);
  }
  draw_lane_axis(frame, at, columns, area.cut_top(lane_axis_height));
  draw_strips(frame, at, columns, area);
}

/// Even with no PTX, so that it can say why it has nothing to show.
bool warp_applies(const RunInfo& run) {
  return run.can.lines || std::ranges::any_of(run.timeline->stages, &Stage::is_kernel);
}

bool warp_is_default(const RunInfo& /*run*/, const ViewSet& /*special*/) { return false; }

}  // namespace

ViewType warp_view() {
  return {"warp", "Warp", make_view<WarpView>, warp_applies, warp_is_default};
}

}  // namespace warpwalk
