// The desktop window and its OpenGL context.
#pragma once

#include <glm/glm.hpp>
#include <optional>
#include <string>

#include "app/gl/wayland.hpp"

namespace warpwalk::gl {

class Window {
 public:
  /// Throws `Unavailable` if there is no display, or no OpenGL 3.3.
  explicit Window(bool visible);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  GLFWwindow* handle() const { return window_; }
  glm::ivec2 pixels() const;
  /// Pixels per layout unit, from the desktop's settings.
  float scale() const;

  void set_title(const std::string& title);
  /// On the monitor that the window is on.
  void fill_screen(bool on);
  void close();
  bool is_closing() const;
  /// On Wayland, this is also true of a window that is hidden in another way.
  bool is_minimized() const;
  void present();

  /// Handles events until `wake` is called or the window changes, for at most `seconds`. That may
  /// be infinite.
  static void wait(double seconds);
  /// Ends a `wait`, from any thread.
  static void wake();

 private:
  /// Initializes GLFW. Terminating it also destroys the window.
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  void switch_full_screen(bool on);

  Library library_;
  GLFWwindow* window_ = nullptr;
  std::string title_;
  std::optional<WaylandVisibility> wayland_;
  bool has_reported_error_ = false;
  bool fills_screen_ = false;
  bool was_maximized_ = false;
  glm::ivec2 presented_pixels_{0};
  glm::ivec2 windowed_corner_{0};
  glm::ivec2 windowed_size_{0};
};

}  // namespace warpwalk::gl
