// Turns pages, and runs their questions.
#include "app/lessons/player.hpp"

#include <algorithm>

namespace warpwalk {

Player::Player(Lesson lesson, State& state) : lesson_(std::make_shared<Lesson>(std::move(lesson))) {
  show(0, state);
}

void Player::show(int number, State& state) {
  number_ = std::clamp(number, 0, static_cast<int>(lesson_->pages.size()) - 1);
  State shown = state_from(page().viewpoint);
  shown.spec.revision = state.spec.revision;
  shown.checking = state.checking;
  shown.parked = std::move(state.parked);
  shown.tab = page().tab.value_or(InspectorTab::cell);
  shown.veiled = page().question.has_value();
  if (shown.veiled) shown.cue.play.reset();
  state = std::move(shown);
  exploring_ = false;
  spec_ = state.spec;
  selection_ = state.selection;
  guess_.reset();
  solution_.reset();
}

void Player::turn(int direction, State& state) {
  if (exploring_) return show(number_, state);
  if (direction > 0 && state.veiled && !guess_) return guess("");
  if (direction > 0 ? !is_last() : number_ > 0) show(number_ + direction, state);
}

void Player::explore(State& state) {
  exploring_ = true;
  state.veiled = false;
}

void Player::update(State& state, Session& session) {
  if (!exploring_ && state.spec != spec_) explore(state);
  if (!state.veiled || session.outline() == nullptr || session.spec() != spec_) return;
  const int first = first_step_of(page(), *session.outline());
  if (state.playback.playing() ||
      std::min(state.playback.wanted(), session.outline()->steps()) > first)
    state.playback.go_to(first);
  if (takes_clicks() && !guess_ && state.selection && state.selection != selection_)
    guess(std::to_string(state.selection->index));

  const SolutionQuery query{{lesson_, &page()}};
  const Reply<SolutionQuery> reply = session.ask(query);
  if (!guess_ || reply.query == nullptr || *reply.query != query) return;
  state.veiled = false;
  if (!reply) return;
  if (const auto* complaint = std::get_if<std::string>(reply.answer)) throw BadInput(*complaint);
  solution_ = std::get<Solution>(*reply);
  state.select(selection_);
  state.follow_forwards = takes_clicks();
  state.playback.go_to(first);
  // A long way is played quickly.
  state.playback.speed = solution_->step - first > 24 ? 16 : solution_->step - first > 6 ? 4 : 1;
  state.playback.play(solution_->step);
}

}  // namespace warpwalk
