// A display of a test's own, and the keys and clicks that work a window on it.
#pragma once

#include "tests/support/process.hpp"

namespace warpwalk {

/// Places are those of the window at its first size, 1600 by 900.
class OnScreen : public testing::Test {
 protected:
  void SetUp() override;
  /// The program must then quit when it is asked to, with no complaint of OpenGL's.
  void TearDown() override;

  /// Starts the program in `scratch`, or in a `folder` within it.
  void start(const std::string& arguments, const std::string& folder = "");
  /// Waits for a window, and gives it the keyboard.
  void focus() const;

  /// Gives what xdotool prints for this line.
  std::string act(const std::string& line) const;
  void click(int x, int y) const { act(fmt::format("mousemove {} {} click 1", x, y)); }
  void enter(const std::string& text) const;

  std::string title() const { return act("search --name ^Warpwalk getwindowname"); }
  /// Waits for the title to hold `part`.
  testing::AssertionResult shows(std::string_view part) const;

  Scratch scratch;
  std::string display;

 private:
  std::optional<Process> server_;

 protected:
  std::optional<Process> app;
};

}  // namespace warpwalk
