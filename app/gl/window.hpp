// The desktop window and its OpenGL context.
#pragma once

#include <glm/glm.hpp>
#include <string>

struct GLFWwindow;

namespace warpwalk::gl {

class Window {
 public:
  /// Throws `Unavailable` if there is no display, or no OpenGL 3.3.
  explicit Window(bool visible);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  GLFWwindow* handle() const { return window_; }
  glm::ivec2 pixels() const;
  /// Pixels to a unit of the layout, as the desktop would like it.
  float scale() const;

  void set_title(const std::string& title);
  /// On the monitor that most of the window is on.
  void fill_screen(bool on);
  void close();
  bool is_closing() const;
  bool is_minimized() const;
  void present();

  /// Handles events, after waiting up to `seconds` for one. That may be infinite.
  static void wait(double seconds);
  /// Ends a `wait`, from any thread.
  static void wake();

 private:
  /// GLFW's own lifetime, whose end takes the window with it.
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  Library library_;
  GLFWwindow* window_ = nullptr;
  std::string title_;
  bool has_complained_ = false;
  glm::ivec2 windowed_corner_{0};
  glm::ivec2 windowed_size_{0};
};

}  // namespace warpwalk::gl
