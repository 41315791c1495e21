// What the window's layout, actions and keyboard share.
#pragma once

#include <optional>

#include "app/lessons/player.hpp"
#include "app/panels/dialogs.hpp"
#include "app/panels/exporter.hpp"
#include "app/panels/lesson_panel.hpp"
#include "app/state/preferences.hpp"
#include "app/views/view_area.hpp"

namespace warpwalk {

/// What the command line asks for. It is not remembered.
struct WindowOptions {
  std::optional<bool> light;
  std::optional<float> scale;
  bool presenting = false;
  bool may_offer_tour = false;
};

struct WindowState {
  /// What a key has turned on or off, until the page or the mode changes.
  struct Toggles {
    bool source = false;
    bool settings = false;
    bool spotlight = false;
    bool blank = false;
  };

  State& state;
  Session& session;
  ViewArea& view_area;
  Gui& gui;
  Preferences& preferences;
  WindowOptions options;

  Toggles toggles;
  Dialogs dialogs;
  Exporter exporter;
  std::optional<Player> player;
  LessonPanel lesson_panel;
  bool copy_due = false;  ///< The table's cells are to be copied in this frame.
  bool quit = false;

  bool follows_lesson() const { return player && !player->is_exploring(); }
};

}  // namespace warpwalk
