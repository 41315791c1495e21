// The whole window. desk.cpp lays it out, desk_keys.cpp has the keys, and desk_actions.cpp the
// menus.
#pragma once

#include "app/panels/bars.hpp"
#include "app/panels/exporter.hpp"
#include "app/panels/gallery.hpp"
#include "app/panels/inspector.hpp"
#include "app/panels/lesson_panel.hpp"
#include "app/panels/recording.hpp"
#include "app/panels/settings.hpp"
#include "app/panels/source.hpp"
#include "app/panels/speed.hpp"
#include "app/state/preferences.hpp"
#include "app/ui/events.hpp"
#include "app/views/view_area.hpp"

namespace warpwalk {

class MainWindow {
 public:
  struct Parts {
    State& state;
    Session& session;
    ViewArea& view_area;
    Gui& gui;
    Preferences& preferences;
  };

  /// What the command line asks for. It is not remembered.
  struct Opening {
    std::optional<bool> light;
    std::optional<float> scale;
    bool presenting = false;
    bool may_offer_tour = false;
  };

  MainWindow(Parts parts, Machine machine, Opening opening);

  void play(Lesson lesson);
  /// Before a frame: applies the theme and the scale.
  void restyle(glm::ivec2 pixels, float desktop_scale);
  void draw(Rect screen, const FrameEvents& events);
  /// After the frame is painted: saves it, if the user has asked for that.
  void save_picture(glm::ivec2 pixels);

  bool wants_to_quit() const { return quit_; }
  bool is_presenting() const { return opening_.presenting; }
  bool is_exporting() const { return exporter_.busy(); }

 private:
  /// What a key has turned on or off, until the page or the mode changes.
  struct Toggles {
    bool source = false;
    bool settings = false;
    bool spotlight = false;
    bool blank = false;
  };

  bool follows_lesson() const { return player_ && !player_->is_exploring(); }
  void draw_panels(Frame& frame, Rect screen);
  void draw_left_column(Frame& frame, Rect& screen);
  void draw_right_column(Frame& frame, Rect& screen, float window_width);
  void draw_source(Frame& frame, Rect area);
  void draw_tour_offer();

  ui::FocusKey focus_key_of(const FrameEvents& events) const;
  void press(const Keystroke& stroke);
  void press_with_control(const Keystroke& stroke);
  void press_arrow(const Keystroke& stroke, glm::ivec2 way);
  void type(unsigned character);
  void escape();
  void turn(int direction);

  std::vector<Action> buttons();
  std::vector<Action> menu();
  void open(const std::string& path);
  void choose_input();
  void start_own_lab();
  void edit_source();
  void offer_lessons();
  void offer_faults();
  void offer_export();
  void add_page();
  void copy_command();
  void present(bool on);
  void switch_theme();
  void rescale(std::optional<float> change);

  State& state_;
  Session& session_;
  ViewArea& view_area_;
  Gui& gui_;
  Preferences& preferences_;
  Machine machine_;
  Opening opening_;

  SettingsPanel settings_;
  SpeedPanel speed_;
  SourcePanel source_;
  RecordingPanels recording_;
  Inspector inspector_;
  LessonPanel lesson_panel_;
  Gallery gallery_;
  Dialogs dialogs_;
  Exporter exporter_;
  std::optional<Player> player_;
  std::string own_lesson_ = "my-lesson.md";  ///< The file that pages are added to.
  Toggles toggles_;
  Pointing pointing_;
  Rect views_;
  bool copy_due_ = false;
  bool quit_ = false;
};

}  // namespace warpwalk
