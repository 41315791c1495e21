// Plays a lesson: the current page, and the state of its question.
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
  /// The user has paused the lesson, and has all the controls.
  bool is_exploring() const { return exploring_; }

  /// Sets the state from the page, with its question unanswered.
  void show(int number, State& state);
  /// Going forwards first answers an open question, so that a presentation remote is enough.
  void turn(int direction, State& state);
  void explore(State& state);

  /// An empty guess just asks for the answer.
  void guess(std::string text) { guess_ = std::move(text); }
  const std::optional<std::string>& guessed() const { return guess_; }
  /// `nullopt` until there is a guess and the answer has been computed.
  const std::optional<Solution>& solution() const { return solution_; }
  /// Whether a click on a cell is a guess.
  bool takes_clicks() const {
    return page().question && page().question->value.starts_with("destination");
  }

  /// Call it each frame. It blocks later steps during a question, and then plays the answer.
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
