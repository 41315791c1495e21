// Draws a page's text, with its question and buttons below.
#include "app/panels/lesson_panel.hpp"

#include <fmt/core.h>

#include "app/lessons/prose_painter.hpp"

namespace warpwalk {
namespace {

void draw_solution(const Player& player, Rect& room) {
  const Solution& solution = *player.solution();
  const std::string& guess = *player.guessed();
  const bool right = solution.is_matched_by(guess);
  const Colour colour = right ? theme::good : guess.empty() ? theme::read : theme::write;
  const Rect box = room.cut_top(36);
  draw::fill(box, with_alpha(colour, 0.15F), theme::radius);
  draw::text_in(box.inset(12, 0), Font::body_strong, colour,
                fmt::format("{}{}.",
                            right           ? "Right: "
                            : guess.empty() ? "It is "
                                            : fmt::format("Not {}: it is ", guess),
                            solution.text));
  room.cut_top(10);
  draw_prose(room, player.page().afterword);
}

}  // namespace

void LessonPanel::draw_question(Player& player, Rect& room) {
  if (player.solution()) return draw_solution(player, room);
  if (player.guessed()) return;
  Rect row = room.cut_top(theme::control_height + 4).inset(0, 2);
  const Rect button = row.cut_right(76);
  row.cut_right(8);
  if (const auto typed = ui::text_field(
          "guess", row, draft_,
          {.hint = player.takes_clicks() ? "Click a cell, or type it" : "Type your guess"})) {
    draft_ = *typed;
    if (!ui::is_mouse_down()) player.guess(draft_);
  }
  if (ui::button(draft_.empty() ? "Tell me" : "Check", button,
                 "The answer comes from the run itself."))
    player.guess(draft_);
}

bool LessonPanel::draw(Player& player, State& state, Rect area) {
  const ui::Scope scope("lesson");
  if (std::exchange(page_, &player.page()) != &player.page()) {
    scroller_ = {};
    draft_.clear();
  }
  if (!std::exchange(answered_, player.solution().has_value()) && answered_) scroller_.go_to_end();
  draw::fill(area, theme::panel);
  Rect head = area.cut_top(40).inset(theme::panel_padding, 7);
  const bool closed = ui::chip("×", head.cut_right(26), false, "Closes the lesson.", Font::control);
  draw::text_in(head, Font::label, theme::muted, player.lesson().title);
  const auto pages = static_cast<float>(player.lesson().pages.size());
  const Rect track = area.cut_top(3).inset(theme::panel_padding, 0);
  draw::fill(track, theme::rule, 1.5F);
  draw::fill({track.left, track.top, track.across(static_cast<float>(player.number() + 1) / pages),
              track.bottom},
             theme::read, 1.5F);

  Rect foot = area.cut_bottom(54).inset(theme::panel_padding, 12);
  scroller_.draw(area, [&](Rect& room) {
    room.cut_top(14);
    draw::paragraph(room, Font::title, theme::text, player.page().title, 24);
    room.cut_top(8);
    draw_prose(room, player.page().text);
    if (player.page().question) draw_question(player, room);
  });
  if (ui::button("Back", foot.cut_left(58), "PageUp")) player.turn(-1, state);
  foot.cut_left(6);
  if (ui::button("Explore", foot.cut_left(72),
                 "Gives you all the controls. The lesson waits on this page."))
    player.explore(state);
  const bool ends = player.is_last() && !state.future_hidden;
  const bool onwards = ui::button(ends ? "Finish" : "Next", foot.cut_right(64), "PageDown");
  if (onwards && !ends) player.turn(1, state);
  draw::text_in(foot, Font::axis, theme::muted, fmt::format("{} / {}", player.number() + 1, pages),
                Align::centre);
  return !closed && !(onwards && ends);
}

}  // namespace warpwalk
