// Where the class is in a lesson.
#pragma once

#include <memory>

#include "app/lessons/question.hpp"
#include "app/state/session.hpp"

namespace warpwalk {

class Player {
 public:
  Player(Lesson lesson, State& state);

  const Lesson& lesson() const { return *lesson_; }
  const Page& page() const { return lesson_->pages[number_]; }
  int number() const { return number_; }
  bool is_last() const { return number_ + 1 == std::ssize(lesson_->pages); }
  /// The user has left the script, and has all the controls.
  bool is_exploring() const { return exploring_; }

  /// Puts the state as the page says, with its question open.
  void show(int number, State& state);
  /// Forwards, an open question is answered first, so that a clicker alone gets through a lesson.
  void turn(int direction, State& state);
  void explore(State& state);

  /// An empty guess just asks for the answer.
  void guess(std::string text) { guess_ = std::move(text); }
  const std::optional<std::string>& guessed() const { return guess_; }
  /// Nothing until there is a guess and the run has given the answer.
  const std::optional<Solution>& solution() const { return solution_; }
  /// Whether a click on a cell is a guess.
  bool takes_clicks() const {
    return page().question && page().question->value.starts_with("destination");
  }

  /// Each frame: keeps an open question's future out of reach, and plays its answer.
  void update(State& state, Session& session);

 private:
  std::shared_ptr<const Lesson> lesson_;
  int number_ = 0;
  bool exploring_ = false;
  Spec spec_;
  std::optional<NamedCell> selection_;
  std::optional<std::string> guess_;
  std::optional<Solution> solution_;
};

}  // namespace warpwalk
