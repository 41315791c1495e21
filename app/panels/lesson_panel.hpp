// Shows a lesson's page: its text, its question, and the navigation buttons.
#pragma once

#include "app/lessons/player.hpp"
#include "app/panels/columns.hpp"

namespace warpwalk {

class LessonPanel {
 public:
  /// Returns false if the user closes the lesson.
  bool draw(Player& player, State& state, Rect area);

 private:
  void draw_question(Player& player, Rect& room);

  Scroller scroller_;
  const Page* page_ = nullptr;
  std::string draft_;
  bool answered_ = false;
};

}  // namespace warpwalk
