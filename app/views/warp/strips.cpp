// Paints rows, passes, folds, calls and the wires of shuffles.
#include "app/views/warp/strips.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/ui/syntax.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr float exchange_wires = 30;
constexpr float call_indent = 10;
constexpr int most_call_indents = 5;

Colour active_colour() { return theme::is_light ? rgb(0x76839A) : rgb(0x94A3BD); }
Colour faded(Colour colour, float strength) { return mix(theme::canvas, colour, strength); }

LaneState state_of(const WarpRow& row, int lane, bool is_current) {
  if (!has_lane(row.lanes, lane)) {
    return has_lane(row.returned, lane)    ? LaneState::returned
           : has_lane(row.left_loop, lane) ? LaneState::left_loop
                                           : LaneState::masked;
  }
  if (has_lane(row.writing, lane)) return LaneState::write;
  if (has_lane(row.reading, lane)) return LaneState::read;
  if (row.has_barrier || row.has_exchange) return LaneState::together;
  return is_current && has_lane(row.assigning, lane) ? LaneState::write : LaneState::active;
}

/// The larger one, if most of the first lines fit in it.
Font font_for_code(const RunInfo& run, const WarpLines& lines, float width) {
  const int count = std::min(lines.all_rows().size(), 32);
  int fitting = 0;
  for (int row = 0; row < count; ++row) {
    const std::string code = code_of(run, lines, row);
    const std::string_view bare = trim(std::string_view(code).substr(0, code.find("//")));
    fitting += draw::text_width(Font::code, bare) + 8 <= width ? 1 : 0;
  }
  return 10 * fitting >= 9 * count ? Font::code : Font::tiny;
}

/// The lanes that do more in a pass than test the loop's condition.
LaneMask lanes_in_pass(const WarpLines& lines, const WarpLoop& loop, int pass) {
  constexpr int most_rows_read = 64;
  const RowRange range = rows_of_passes(loop, pass, pass + 1);
  LaneMask lanes = 0;
  for (int row = range.first + (range.size() > 1 ? 1 : 0);
       row < std::min(range.end, range.first + most_rows_read); ++row)
    lanes |= lines.rows[row].lanes;
  return lanes;
}

}  // namespace

void draw_lane(Rect cell, LaneState state, float strength) {
  const float radius = std::min(theme::cell_radius, cell.width() / 4);
  if (state == LaneState::masked) {
    draw::outline(cell, faded(theme::muted, strength * 0.85F), radius);
  } else if (state == LaneState::left_loop) {
    draw::dot(cell.centre(), 1.6F, faded(theme::muted, strength));
  } else if (state == LaneState::returned) {
    draw::fill(Rect::around(glm::round(cell.centre()), 6, 2), faded(theme::faint, strength));
  } else {
    const Colour colour = state == LaneState::read       ? theme::read
                          : state == LaneState::write    ? theme::write
                          : state == LaneState::together ? theme::keyword
                                                         : active_colour();
    draw::fill(cell, faded(colour, strength), radius);
  }
}

StripPainter::StripPainter(const Frame& frame, const WarpPosition& at, LaneColumns columns,
                           float left)
    : frame_(frame),
      at_(at),
      lines_(*at.lines),
      columns_(columns),
      code_font_(font_for_code(frame.run_info, lines_, columns.left - left - 68)) {}

Rect StripPainter::text_box(Rect box, int row) const {
  Rect text{box.left + 52, box.top, columns_.left - 16, box.bottom};
  for (int depth = std::min(lines_.rows[row].depth, most_call_indents); depth > 0; --depth)
    draw::rule_left_of(text.cut_left(call_indent), theme::raised);
  return text;
}

void StripPainter::write_count(Rect box, LaneMask lanes, Colour colour) const {
  draw::text({columns_.right() + 24, box.centre().y}, Font::axis, colour,
             std::to_string(count_lanes(lanes)), Align::right);
}

void StripPainter::write_branch(Rect box, RowRange range) const {
  for (int row = range.first; row < range.end; ++row) {
    if (frame_.state.future_hidden && row >= at_.row) return;
    if (!is_branch(lines_, row)) continue;
    const WarpRow& split = lines_.rows[row];
    const auto name = [&](Place place) {
      return place.line > 0 ? fmt::format("line {}", place.line) : std::string("a branch");
    };
    std::string text =
        fmt::format("{} splits the lanes {} + {}", name(split.place), count_lanes(split.first_side),
                    count_lanes(split.lanes & ~split.first_side));
    if (split.meets >= 0 && lines_.rows[split.meets].depth < split.depth)
      text += "; they meet after the call";
    else if (split.meets >= 0 && lines_.rows[split.meets].place.line > 0)
      text += fmt::format("; {} rejoins them", name(lines_.rows[split.meets].place));
    const Rect words = columns_.span(0, warp_size, box);
    draw::fill(Rect(words).cut_left(draw::text_width(Font::axis, text) + 2).with_height(13),
               theme::canvas);
    draw::text_in(words, Font::axis, faded(theme::muted, std::sqrt(strength_of(row))), text);
    return;
  }
}

void StripPainter::draw_code(Rect box, int row) const {
  const WarpRow& at = lines_.rows[row];
  const Font font = code_font_;
  const float advance = draw::text_width(font, "0");
  const float strength = row > at_.row ? 0.6F : 1;
  Rect room = text_box(box, row);
  if (at.place.line > 0 && room.width() > 140) {
    const std::string_view whole = frame_.run_info.file_of(at.place).line(at.place.line);
    const std::size_t spaces = std::min<std::size_t>(whole.find_first_not_of(' '), 12);
    room.cut_left(advance * std::max(static_cast<float>(spaces) / 2 - 1, 0.0F));
  }
  const std::string code = (at.resumes ? "… " : "") + code_of(frame_.run_info, lines_, row);
  const std::vector<Token> all = Tokenizer().next_line(code);
  const std::span<const Token> tokens = without_last_comment(all);
  for (const Token& token : tokens) {
    const Colour colour = faded(token.colour(), strength);
    const float width = draw::text_width(font, token.text);
    if (width + (&token == &tokens.back() ? 0 : advance) > room.width()) {
      const auto fitting = static_cast<std::size_t>(std::max(room.width() / advance - 1, 0.0F));
      draw::text(room.left_middle(), font, colour,
                 std::string(token.text.substr(0, fitting)) + "…");
      return;
    }
    draw::text(room.cut_left(width).left_middle(), font, colour, token.text);
  }
}

void StripPainter::draw_row(Rect box, int row) const {
  const WarpRow& at = lines_.rows[row];
  const bool is_current = &at == at_.current();
  if (is_current) {
    draw::fill(box.inset(8, 0), theme::rule, theme::radius);
    draw::arrowhead({box.left + 20, box.centre().y}, {1, 0}, 8, theme::selection);
  }
  if (at.place.line > 0)
    draw::text({box.left + 44, box.centre().y}, Font::tiny, is_current ? theme::text : theme::muted,
               std::to_string(at.place.line), Align::right);
  draw_code(box, row);
  for (int lane = 0; lane < warp_size; ++lane) {
    if (!has_lane(lines_.present, lane)) continue;
    const Rect cell = columns_.cell(lane, box.inset(0, 3));
    draw_lane(cell, state_of(at, lane, is_current), strength_of(row));
    if (!has_lane(at.reading & at.writing, lane)) continue;
    draw_lane({cell.left, cell.top, cell.right, cell.centre().y}, LaneState::read,
              strength_of(row));
  }
  write_count(box, at.lanes, is_current ? theme::text : theme::muted);
}

float StripPainter::exchange_height(int row) const {
  float height = 0;
  for (const LaneExchange& exchange : lines_.exchanges(row)) {
    height += LaneValues(exchange.sent, columns_, at_.lane).height() + exchange_wires +
              LaneValues(exchange.received, columns_, at_.lane).height() + 4;
  }
  return height;
}

void StripPainter::draw_exchange(Rect box, int row) const {
  const float strength = strength_of(row);
  Rect words = text_box(box, row);
  const auto label = [&](float height, Colour colour, std::string_view text) {
    const Rect line = words.cut_top(height);
    draw::text_in(line, Font::axis, faded(colour, std::sqrt(strength)), text, Align::right);
    return line;
  };
  for (const LaneExchange& exchange : lines_.exchanges(row)) {
    const LaneValues sent(exchange.sent, columns_, at_.lane);
    const LaneValues received(exchange.received, columns_, at_.lane);
    sent.draw(label(sent.height(), theme::muted, "sends").top,
              {.bright = exchange.lanes, .strength = strength});
    const Rect wires = label(exchange_wires, theme::keyword, exchange.name);
    LaneMask moved = 0;
    for (int lane = 0; lane < warp_size; ++lane) {
      if (!has_lane(exchange.lanes, lane)) continue;
      const int source = exchange.sources[lane];
      const bool moves = source >= 0 && source != lane;
      const bool is_chosen = lane == at_.lane;
      moved |= static_cast<LaneMask>(moves) << lane;
      const auto colour = [&](Colour moving) {
        return faded(is_chosen ? theme::selection : moves ? moving : theme::faint, strength);
      };
      draw::wire({columns_.centre(source < 0 ? lane : source), wires.top},
                 {columns_.centre(lane), wires.bottom}, colour(theme::read), colour(theme::write),
                 is_chosen ? 2 : 1.1F);
    }
    received.draw(label(received.height(), theme::muted, "gets").top,
                  {.bright = moved != 0 ? moved : exchange.lanes, .strength = strength});
    words.cut_top(4);
  }
}

void StripPainter::draw_pass(Rect box, const WarpStrip& strip) const {
  const WarpLoop& loop = lines_.loops[strip.loop];
  Rect words = text_box(box, strip.rows.first);
  words.top = box.top += 3;
  words.left =
      draw::text_in(words, Font::label, strip.rows.first > at_.row ? theme::muted : theme::text,
                    "Pass " + format_count(loop.first_pass + strip.first_pass));
  // The last row that is kept may be in the middle of the loop.
  const bool is_whole = loop.end < lines_.all_rows().end ||
                        (!lines_.is_cut && !frame_.timeline.ends_at_barrier(lines_.last_step));
  if (is_whole && !frame_.state.future_hidden)
    draw::text_in(words, Font::label, theme::muted,
                  " of " + format_count(loop.first_pass + std::ssize(loop.passes) - 1));
  write_branch(box, strip.rows);
}

void StripPainter::draw_fold(Rect box, const WarpStrip& strip) const {
  constexpr int most_bars = 18;
  const WarpLoop& loop = lines_.loops[strip.loop];
  const int passes = strip.end_pass - strip.first_pass;
  const int bars = std::min(passes, most_bars);
  const float strength = strength_of(strip.rows.first);
  const float top = std::round(box.centre().y - 2.25F * static_cast<float>(bars));
  LaneMask lanes = 0;
  for (int bar = 0; bar < bars; ++bar) {
    lanes =
        lanes_in_pass(lines_, loop, strip.first_pass + bar * (passes - 1) / std::max(bars - 1, 1));
    const float y = top + std::round(4.5F * static_cast<float>(bar));
    for (int lane = 0; lane < warp_size; ++lane) {
      if (has_lane(lanes, lane))
        draw::fill(columns_.cell(lane, {0, y, 0, y + 3}), faded(active_colour(), 0.75F * strength));
    }
  }
  const LaneMask first = lanes_in_pass(lines_, loop, strip.first_pass);
  Rect words = text_box(box, strip.rows.first);
  const Rect title = words.cut_top(26);
  draw::chevron({box.left + 38, title.centre().y}, {1, 0}, 4, theme::muted);
  const std::string numbers =
      format_count(lines_.loops[strip.loop].first_pass + strip.first_pass) +
      (passes > 1 ? " to " + format_count(loop.first_pass + strip.end_pass - 1) : "");
  const std::string name = (passes > 1 ? "Passes " : "Pass ") + numbers;
  draw::text_in(title, Font::label, theme::secondary,
                draw::text_width(Font::label, name) <= title.width() ? name : numbers);
  write_count(title, first, theme::muted);
  if (words.height() < 36 || lanes == first) return;
  write_count({0, box.bottom - 20, 0, box.bottom}, lanes, theme::muted);
  const char* note = strip.end_pass == std::ssize(loop.passes) && words.width() > 150
                         ? "Lanes drop out, until the slowest one is done."
                         : "Lanes drop out.";
  draw::paragraph(words, Font::axis, theme::muted, note, 17);
}

void StripPainter::draw(const WarpStrip& strip, Rect box) const {
  const int row = strip.rows.first;
  switch (strip.kind) {
    case WarpStrip::Kind::row:
      return draw_row(box, row);
    case WarpStrip::Kind::exchange:
      return draw_exchange(box, row);
    case WarpStrip::Kind::pass:
      return draw_pass(box, strip);
    case WarpStrip::Kind::fold:
      return draw_fold(box, strip);
    case WarpStrip::Kind::split:
      text_box(box, row);
      return write_branch(box, {row, row + 1});
    case WarpStrip::Kind::call: {
      Rect words = text_box(box, row);
      words.right = columns_.right();
      draw::text_in(words, Font::axis, faded(theme::type, std::sqrt(strength_of(row))),
                    "in " + function_of(lines_, row));
      return;
    }
    case WarpStrip::Kind::step_end: {
      const Colour colour = faded(theme::keyword, strength_of(row));
      const float end = draw::text_in(text_box(box, row), Font::axis, colour,
                                      fmt::format("step {} ends", lines_.rows[row].step));
      draw::rule_above({end + 8, box.centre().y, columns_.right(), 0}, faded(colour, 0.5F));
    }
  }
}

std::string StripPainter::describe(int row, std::optional<int> lane) const {
  const WarpRow& at = lines_.rows[row];
  if (!lane) return code_of(frame_.run_info, lines_, row);
  std::string text = fmt::format("Lane {}", *lane);
  if (has_lane(at.returned, *lane)) return text + " has returned.";
  if (has_lane(at.left_loop, *lane)) return text + " has left the loop, and waits for the others.";
  if (!has_lane(at.lanes, *lane)) return text + " is masked: it takes the other side of a branch.";
  constexpr std::size_t most_characters = 400;
  for (const Assignment& made : lines_.assignments(row, *lane)) {
    if (text.size() < most_characters) text += fmt::format("\n{} = {}", made.name, made.text());
  }
  for (const Decision& decision : lines_.conditions(row, *lane)) {
    if (text.size() < most_characters) text += "\n" + decision.text();
  }
  return text;
}

}  // namespace warpwalk
