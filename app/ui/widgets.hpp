// The controls. Each takes its state as arguments, and returns what the user did.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/ui/draw.hpp"
#include "app/ui/focus.hpp"

namespace warpwalk::ui {

/// What the mouse is doing to an area.
struct Pointer {
  bool hovered = false;
  bool pressed = false;
  bool held = false;
  bool dragging = false;  ///< Held, and moved further than a click would.
  bool clicked = false;
  bool double_clicked = false;
  bool secondary = false;  ///< Held with the right or middle button, or with Shift.
  Vec2 at{0};
  Vec2 from{0};   ///< Where it was pressed.
  Vec2 moved{0};  ///< Since the last frame, while dragging.
  float wheel = 0;
  Focus focus;
};

/// Where areas overlap, the one that comes first in a frame gets the mouse.
Pointer area(std::string_view id, Rect box);

/// An area that the keyboard can reach too. In focus it counts as hovered, and Enter clicks it.
Pointer control(std::string_view id, Rect box);

/// During its lifetime, chips, lists and sliders are not drawn. Exported pictures use this.
class HiddenControls {
 public:
  HiddenControls();
  HiddenControls(const HiddenControls&) = delete;
  HiddenControls& operator=(const HiddenControls&) = delete;
  ~HiddenControls();
};

bool shows_controls();

/// Prefixes the ids of the controls that are drawn during its lifetime, to make them unique.
class Scope {
 public:
  explicit Scope(std::string_view name);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();
};

/// Shows a tooltip for the last control, after the mouse has rested on it.
void explain(std::string_view text);
/// Shows a tooltip at the mouse immediately.
void tooltip(std::string_view text);

bool button(std::string_view label, Rect box, std::string_view help = {});
/// A tab or a switch, which is filled when it is on.
bool chip(std::string_view label, Rect box, bool on, std::string_view help = {},
          Font font = Font::label);
float chip_width(std::string_view label, Font font = Font::label);

/// Returns the option that was picked. With `ticked`, several can be on, and the list stays open.
std::optional<int> combo(std::string_view id, Rect box, std::string_view shown,
                         const std::vector<std::string>& options,
                         const std::function<bool(int)>& ticked = {});
/// From 0 to 1.
std::optional<float> slider(std::string_view id, Rect box, float share);

struct FieldLook {
  std::string_view hint;
  std::string_view shown;  ///< Shown instead of the text while the field is not being edited.
  bool bare = false;       ///< It is right-aligned, and has no box until the mouse is over it.
  bool focus = false;      ///< Editing begins now.
  bool on_enter = false;   ///< Only Enter submits the text. Otherwise, leaving the field does too.
  Font font = Font::control;
};

std::optional<std::string> text_field(std::string_view id, Rect box, const std::string& text,
                                      const FieldLook& look = {});

/// Scrolls `offset` over `total`, of which `box` shows `visible`, by the wheel and by a bar.
void scroll(Rect box, double& offset, double total, double visible, double notch);

/// Draws an overlay in `box`, which takes the mouse input from what is under it.
void floating(std::string_view id, Rect box, const std::function<void()>& content);

/// Where the mouse is, if it is in the window.
std::optional<Vec2> mouse();
bool is_typing();
bool is_popup_open();
bool is_shift_down();
bool is_mouse_down();
void show_resize_cursor(bool sideways);
void set_clipboard(const char* text);

/// The row at the top of a view or panel: a title and a note at the left, controls from the right.
class Header {
 public:
  Header(Rect& area, std::string_view title, float padding);

  bool chip(std::string_view label, bool on, std::string_view help = {});
  /// Reserves space for another kind of control.
  Rect take(float width);
  /// Call it last. It uses the remaining space.
  void note(std::string_view text);

 private:
  Rect room_;
};

}  // namespace warpwalk::ui
