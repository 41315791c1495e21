// The whole window: where each panel goes, and what the keys do.
#pragma once

#include "app/panels/bars.hpp"
#include "app/panels/inspector.hpp"
#include "app/panels/settings.hpp"
#include "app/panels/source.hpp"
#include "app/panels/speed.hpp"
#include "app/ui/events.hpp"
#include "app/views/stack.hpp"

namespace warpwalk {

class Desk {
 public:
  explicit Desk(Machine machine) : machine_(std::move(machine)) {}

  void draw(State& state, Session& session, Gui& gui, Rect screen, const FrameEvents& events);
  /// After the frame is painted: saves it, if the user has asked for that.
  void save_picture(State& state, glm::ivec2 pixels, float scale);

  bool wants_to_quit() const { return quit_; }

 private:
  void press(Frame& frame, const Keystroke& stroke);
  void escape(Frame& frame);
  void draw_panels(Frame& frame, Rect screen);
  void draw_right_column(Frame& frame, Rect column);

  Machine machine_;
  SettingsPanel settings_;
  ViewStack stack_;
  SpeedPanel speed_;
  SourcePanel source_;
  Inspector inspector_;
  Dialogs dialogs_;
  Pointing pointing_;
  Rect views_;
  std::optional<float> right_width_;  ///< Nothing until the user drags the splitter.
  std::map<InspectorTab, float> source_shares_;
  bool quit_ = false;
};

}  // namespace warpwalk
