// Draws the choice of a warp, the step buttons, the lanes' numbers and the legend.
#include "app/views/warp/header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/views/warp/moves.hpp"
#include "app/views/warp/strips.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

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

}  // namespace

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

}  // namespace warpwalk
