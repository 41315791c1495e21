// The warp view: lanes across, executed lines down, and the variables under them.
#include "app/views/view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/views/warp/moves.hpp"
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

/// "block 3", as a list or a field if there are several. It takes its width from `room`.
std::optional<std::int64_t> choose_number(Rect& room, const char* noun, std::int64_t number,
                                          std::int64_t count) {
  constexpr int most_listed = 128;
  const std::string label = fmt::format("{} {}", noun, format_count(number));
  if (count == 1 || !ui::shows_controls()) {
    room.left = draw::text(room.left_middle(), Font::label, theme::muted, label) + 10;
    return std::nullopt;
  }
  const Rect box = room.cut_left(std::round(draw::text_width(Font::label, label)) + 38);
  room.cut_left(6);
  if (count > most_listed) {
    const auto typed =
        ui::text_field(noun, box, std::to_string(number), {.shown = label, .font = Font::label});
    ui::explain(fmt::format("Type a number from 0 to {}.", format_count(count - 1)));
    if (!typed) return std::nullopt;
    return std::llround(
        std::clamp(parse_number(*typed).value_or(0), 0.0, static_cast<double>(count - 1)));
  }
  std::vector<std::string> options(count);
  for (int option = 0; option < count; ++option)
    options[option] = fmt::format("{} {}", noun, option);
  return ui::combo(noun, box, label, options);
}

void choose_warp(Frame& frame, Rect& room) {
  const Stage& launch = *frame.stage();
  ThreadChoice& choice = frame.state.threads;
  const std::int64_t warps = (launch.block.count() + warp_size - 1) / warp_size;
  if (const auto block = choose_number(
          room, "block", std::min(choice.block, launch.grid.count() - 1), launch.grid.count()))
    choice.block = *block;
  if (const auto warp =
          choose_number(room, "warp", std::min<std::int64_t>(choice.warp, warps - 1), warps)) {
    choice.warp = static_cast<int>(*warp);
    if (choice.thread) choice.thread = choice.warp * warp_size + *choice.thread % warp_size;
  }
}

void draw_line_buttons(State& state, Rect& room, bool has_calls) {
  if (!ui::shows_controls() || state.future_hidden) return;
  const bool is_wide = room.width() > (has_calls ? 560 : 440);
  const auto button = [&](const char* label, LineMove::Kind kind, int direction, const char* help) {
    if (ui::button(label, room.cut_right(ui::chip_width(label) + 2), help))
      move_by_line(state, {kind, direction});
    room.cut_right(4);
  };
  if (has_calls && room.width() > 170) {
    button("Out", LineMove::Kind::out, 1, "Finishes this call (Ctrl+↓).");
    button("Over", LineMove::Kind::over, 1, "Runs the next line with its calls (Shift+↓).");
  }
  button(is_wide ? "↓ Next line" : "↓", LineMove::Kind::into, 1, "The next line, into calls (↓).");
  button(is_wide ? "↑ Previous line" : "↑", LineMove::Kind::into, -1, "The previous line (↑).");
}

/// Returns whether it fitted.
bool write_share(const WarpLines& lines, Rect room) {
  const std::string share = format_share(lines.active_share(lines.all_rows()));
  const std::string_view words = " of lanes active";
  if (draw::text_width(Font::title, share) + draw::text_width(Font::strong, words) > room.width())
    return false;
  room.left = draw::text(room.left_middle(), Font::title, theme::text, share);
  room.left = draw::text(room.left_middle(), Font::strong, theme::text, words);
  const std::string over = fmt::format(" over {} {}", lines.is_cut ? "its first" : "its",
                                       counted(lines.all_rows().size(), "line"));
  if (draw::text_width(Font::label, over) <= room.width())
    draw::text_in(room, Font::label, theme::muted, over);
  return true;
}

/// Returns whether it has shown the share of active lanes, or need not.
bool draw_warp_header(Frame& frame, const WarpPosition& at, Rect& area) {
  Rect room = area.cut_top(theme::header_height).inset(theme::view_padding, 9);
  room.left = draw::text(room.left_middle(), Font::strong, theme::text, "Warp") + 10;
  if (why_no_lines(frame.run_info, frame.step).empty()) choose_warp(frame, room);
  draw_line_buttons(frame.state, room, at && at.lines->functions.size() > 1);
  room.cut_left(10);
  return !at || frame.state.future_hidden || write_share(*at.lines, room);
}

void draw_lane_legend(const WarpLines& lines, Rect room) {
  const auto entry = [&](LaneState state, const char* text, auto occurs) {
    if (draw::text_width(Font::axis, text) + 17 > room.width() ||
        std::ranges::none_of(lines.rows, occurs))
      return;
    draw_lane(room.cut_left(11).with_height(11), state);
    room.left =
        draw::text({room.left + 6, room.centre().y}, Font::axis, theme::secondary, text) + 16;
  };
  const bool is_wide = room.width() > 520;
  entry(LaneState::active, "active", [](const WarpRow&) { return true; });
  entry(LaneState::masked, is_wide ? "masked by a branch" : "masked", [&](const WarpRow& row) {
    return (row.lanes | row.left_loop | row.returned) != lines.present;
  });
  entry(LaneState::left_loop, is_wide ? "has left the loop" : "left", &WarpRow::left_loop);
  entry(LaneState::returned, "returned", &WarpRow::returned);
  entry(LaneState::read, "reads", &WarpRow::reading);
  entry(LaneState::write, "writes", &WarpRow::writing);
  entry(LaneState::together, "barrier or shuffle",
        [](const WarpRow& row) { return row.has_barrier || row.has_exchange; });
}

void draw_lane_axis(Frame& frame, const WarpPosition& at, LaneColumns columns, Rect box) {
  const ui::Pointer pointer = ui::area("lanes", columns.span(0, warp_size, box));
  draw::text({columns.left - 12, box.centre().y}, Font::axis, theme::muted, "lane", Align::right);
  draw::text({columns.right() + 24, box.centre().y}, Font::axis, theme::muted, "on", Align::right);
  const int every = columns.pitch >= 16 ? 1 : columns.pitch >= 11 ? 2 : 4;
  for (int lane = 0; lane < count_lanes(at.lines->present); ++lane) {
    const bool is_near = at.lane && every > 1 && std::abs(lane - *at.lane) <= every / 2;
    if (lane != at.lane && (lane % every != 0 || is_near)) continue;
    draw::text({columns.centre(lane), box.centre().y}, Font::tiny,
               lane == at.lane ? theme::text : theme::muted, std::to_string(lane), Align::centre);
  }
  const std::optional<int> lane = columns.lane_at(pointer.at.x);
  if (pointer.held && lane && has_lane(at.lines->present, *lane))
    choose_lane(frame.state, *at.lines, *lane);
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
  ViewSize size(const Frame& /*frame*/, Rect /*area*/) const override { return {.weight = 4}; }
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

void WarpView::draw_strips(Frame& frame, const WarpPosition& at, LaneColumns columns, Rect area) {
  const StripPainter painter(frame, at, columns);
  if (update_layout(frame, at, painter, area.size())) scroll_to(at, area.height());
  update_findings(frame, *lines_);
  ui::scroll(area, scroll_, layout_.height() + 4, area.height(), 3 * WarpLayout::row_height);
  const draw::Clip clip(area);
  const ui::Pointer pointer = ui::area("rows", area);
  const float top = area.top - std::round(static_cast<float>(scroll_));
  const auto box_of = [&](const WarpStrip& strip) {
    return Rect{area.left, std::round(top + strip.top), area.right,
                std::round(top + strip.bottom())};
  };
  for (auto strip =
           std::ranges::upper_bound(layout_.strips, area.top - top, {}, &WarpStrip::bottom);
       strip != layout_.strips.end() && top + strip->top < area.bottom; ++strip) {
    const Rect box = box_of(*strip);
    if (pointer.hovered && box.contains(pointer.at)) {
      if (strip->kind == WarpStrip::Kind::row || strip->kind == WarpStrip::Kind::fold)
        draw::fill(box.inset(8, 0), theme::band, theme::radius);
      handle_pointer(frame, painter, *strip, pointer, columns.lane_at(pointer.at.x));
    }
    if (strip->kind == WarpStrip::Kind::pass && unfolded_.contains(strip->loop))
      draw::chevron({box.left + 38, box.centre().y + 1}, {0, 1}, 4, theme::muted);
    painter.draw(*strip, box);
  }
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
  for (const auto& [row, lane] : findings_) {
    const WarpStrip* strip = layout_.strip_of(row);
    if (strip == nullptr) continue;
    const Rect box = box_of(*strip).cut_top(WarpLayout::row_height);
    if (strip->kind == WarpStrip::Kind::row) {
      draw::fill(columns.cell(lane, box.inset(0, 3)), theme::finding, 3);
      draw::warning(columns.cell(lane, box).centre(), std::min(columns.pitch - 6, 10.0F),
                    theme::text);
    }
    if (row != at.row || !at.is_at_line) draw::warning({box.left + 16, box.centre().y}, 11);
  }
}

void WarpView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  const WarpPosition at = warp_position(frame);
  const bool has_share = draw_warp_header(frame, at, area);
  if (!at) return draw_no_lines(at.why_none, area);
  const LaneColumns columns = lane_columns(area);
  variables_.draw(frame, at, columns, area);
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
  const Rect axis = area.cut_top(lane_axis_height);
  draw_lane_axis(frame, at, columns, axis);
  draw_strips(frame, at, columns, area);
  if (!at.lane) return;
  const float end =
      std::min(area.top + layout_.height() - static_cast<float>(scroll_) + 1, area.bottom);
  const Rect column =
      columns.cell(*at.lane, {0, columns.pitch >= 16 ? axis.top : area.top, 0, end});
  draw::outline(column.inset(columns.pitch >= 16 ? -2 : -1, 0), theme::selection, 5, theme::wire);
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
