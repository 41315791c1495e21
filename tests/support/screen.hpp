// A private X display for a test, and real key presses and clicks in the window on it.
#pragma once

#include "tests/support/process.hpp"

namespace warpwalk {

/// A control of the window, with its box in pixels.
struct Control {
  std::string name;  ///< With its scopes: "/settings/size/slider".
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  /// The xdotool command that moves the mouse to these fractions of the width and the height.
  std::string mouse_to(double x = 0.5, double y = 0.5) const;
};

class OnScreen : public testing::Test {
 protected:
  void SetUp() override;
  /// The program must then quit when it is asked to, with no OpenGL error.
  void TearDown() override;

  /// Starts the program in `scratch`, or in a `folder` within it.
  void start(const std::string& arguments, const std::string& folder = "");
  /// Waits for a window, and gives it the keyboard.
  void focus() const;

  /// Runs xdotool with these arguments, and returns its output.
  std::string act(const std::string& line) const;
  /// Types the text, and presses Enter.
  void enter(const std::string& text) const;

  /// Those of the latest frame.
  std::vector<Control> controls() const;
  /// Those whose name is `name` or ends with "/" and `name`.
  std::vector<Control> controls_named(std::string_view name) const;
  /// Waits until exactly one control has this name. Throws if that does not happen.
  Control control(std::string_view name) const;
  void click(std::string_view name, double x = 0.5, double y = 0.5) const;
  /// Picks an option from a drop-down list.
  void choose(const std::string& list, const std::string& option) const;
  /// Waits for the window's own file dialog, and enters the path.
  void enter_file(const std::string& path) const;
  /// Exports the current step through the export dialog, and returns the file's text.
  std::string export_svg() const;

  std::string title() const { return act("search --name ^Warpwalk getwindowname"); }
  /// Waits until the title contains `part`, with no digit after it: "1/1" does not match "1/10".
  testing::AssertionResult shows(std::string_view part) const;

  Scratch scratch;
  std::string display;

 private:
  std::optional<Process> server_;

 protected:
  std::optional<Process> app;
};

}  // namespace warpwalk
