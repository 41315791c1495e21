// Turns pages, and runs their questions.
#include "app/lessons/player.hpp"

#include <algorithm>

namespace warpwalk {

Player::Player(Lesson lesson, State& state) : lesson_(std::make_shared<Lesson>(std::move(lesson))) {
  show(0, state);
}

void Player::show(int number, State& state) {
  number_ = std::clamp(number, 0, static_cast<int>(lesson_->pages.size()) - 1);
  State shown = state_from(page().arguments);
  shown.spec.revision = state.spec.revision;
  shown.checking = state.checking;
  shown.remembered_specs = std::move(state.remembered_specs);
  shown.tab = page().tab.value_or(InspectorTab::cell);
  shown.future_hidden = page().question.has_value();
  if (shown.future_hidden) shown.pending.play.reset();
  state = std::move(shown);
  exploring_ = false;
  spec_ = state.spec;
  selection_ = state.selection;
  guess_.reset();
  solution_.reset();
}

void Player::turn(int direction, State& state) {
  if (exploring_) return show(number_, state);
  if (direction > 0 && state.future_hidden && !guess_) return guess("");
  if (direction > 0 ? !is_last() : number_ > 0) show(number_ + direction, state);
}

void Player::explore(State& state) {
  exploring_ = true;
  state.future_hidden = false;
}

void Player::update(State& state, Session& session) {
  if (!exploring_ && state.spec != spec_) explore(state);
  if (!state.future_hidden || !session.has_recorded(spec_)) return;
  const int first = first_step_of(page(), *session.run_info());
  if (state.playback.playing() ||
      std::min(state.playback.wanted(), session.run_info()->steps()) > first)
    state.playback.go_to(first);
  if (takes_clicks() && !guess_ && state.selection && state.selection != selection_)
    guess(std::to_string(state.selection->index));

  const SolutionQuery query{{lesson_, &page()}};
  const Reply<SolutionQuery> reply = session.ask(query);
  if (!guess_ || reply.query == nullptr || *reply.query != query) return;
  state.future_hidden = false;
  if (!reply) return;
  if (const auto* message = std::get_if<std::string>(reply.answer)) throw BadInput(*message);
  solution_ = std::get<Solution>(*reply);
  state.select(selection_);
  state.follow_forwards = takes_clicks();
  state.line_moves = solution_->line;
  if (!state.line_moves.empty()) return state.playback.go_to(solution_->step);
  state.playback.go_to(first);
  // Play faster if there are many steps.
  state.playback.speed = solution_->step - first > 24 ? 16 : solution_->step - first > 6 ? 4 : 1;
  state.playback.play(solution_->step);
}

}  // namespace warpwalk
