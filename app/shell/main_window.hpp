// The layout of the whole window: bars, panels and views.
#pragma once

#include "app/panels/inspector.hpp"
#include "app/panels/program_panel.hpp"
#include "app/panels/ptx_panel.hpp"
#include "app/panels/run_summary.hpp"
#include "app/panels/settings.hpp"
#include "app/panels/source.hpp"
#include "app/panels/speed.hpp"
#include "app/shell/keyboard.hpp"

namespace warpwalk {

class MainWindow {
 public:
  MainWindow(WindowState& window, Machine machine)
      : window_(window), machine_(std::move(machine)) {}

  void play(Lesson lesson) { actions_.play(std::move(lesson)); }

  /// Before a frame: applies the theme and the scale.
  void restyle(glm::ivec2 pixels, float desktop_scale);
  void draw(Rect screen, const FrameEvents& events);
  /// After the frame is painted: saves it, if the user has asked for that.
  void save_picture(glm::ivec2 pixels);

 private:
  void draw_panels(Frame& frame, Rect screen);
  void draw_left_column(Frame& frame, Rect& screen);
  void draw_right_column(Frame& frame, Rect& screen, float window_width);
  void draw_source(Frame& frame, Rect area);
  void draw_tour_offer();

  WindowState& window_;
  Machine machine_;
  Actions actions_{window_};
  Keyboard keyboard_{window_, actions_};

  SettingsPanel settings_;
  ProgramPanel program_;
  SpeedPanel speed_;
  SourcePanel source_;
  PtxPanel ptx_;
  RunSummary summary_;
  Inspector inspector_;

  Pointing pointing_;
  Rect views_;
};

}  // namespace warpwalk
