// What the window's buttons, menu and keys can do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/panels/bars.hpp"
#include "app/panels/gallery.hpp"
#include "app/shell/window_state.hpp"

namespace warpwalk {

class Actions {
 public:
  explicit Actions(WindowState& window) : window_(window) {}

  std::vector<Action> buttons();
  std::vector<Action> menu();

  void play(Lesson lesson);
  /// Turns a lesson's page, or moves one step if there is no lesson.
  void turn(int direction);
  void open(const std::string& path);
  void choose_input();
  void edit_source();
  /// For the open file, which has only kernels.
  void write_main();
  void offer_lessons();
  void offer_faults();
  void offer_export();
  void copy_command();
  void present(bool on);
  void switch_theme();
  /// `nullopt` resets the scale to the desktop's.
  void rescale(std::optional<float> change);

 private:
  void start_own_lab();
  void add_page();

  WindowState& window_;
  Gallery gallery_;
  std::string own_lesson_ = "my-lesson.md";  ///< The file that pages are added to.
};

}  // namespace warpwalk
