// Opens the window with GLFW.
#include "app/gl/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "app/gl/objects.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/remedies.hpp"

namespace warpwalk::gl {
namespace {

std::atomic<bool> is_woken = false;

std::string last_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

/// In screen coordinates, which are pixels on X11. On Wayland the compositor scales them.
glm::ivec2 first_size() {
  glm::ivec2 size(1600, 900);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glm::ivec2 room(0);
    float scale = 1;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
    // GLFW gives the work area in pixels on both.
    if (scale > 1 && is_wayland()) room = glm::vec2(room) / scale;
    if (scale > 1 && !is_wayland()) size = glm::vec2(size) * scale;
    if (room.x > 0 && room.y > 0) size = glm::min(size, room);
  }
  return size;
}

GLFWmonitor* monitor_at(glm::ivec2 point) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (int index = 0; index < count; ++index) {
    glm::ivec2 corner(0);
    glm::ivec2 size(0);
    glfwGetMonitorWorkarea(monitors[index], &corner.x, &corner.y, &size.x, &size.y);
    if (glm::clamp(point, corner, corner + size) == point) return monitors[index];
  }
  return glfwGetPrimaryMonitor();
}

void wake_on_changes(GLFWwindow* window) {
  const auto wake = [](GLFWwindow* /*window*/, auto... /*details*/) { Window::wake(); };
  glfwSetWindowCloseCallback(window, wake);
  glfwSetWindowRefreshCallback(window, wake);
  glfwSetWindowFocusCallback(window, wake);
  glfwSetWindowIconifyCallback(window, wake);
  glfwSetFramebufferSizeCallback(window, wake);
  glfwSetWindowContentScaleCallback(window, wake);
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() == GLFW_FALSE) {
    throw Unavailable(
        fmt::format("There is no display for a window ({}). {}", last_error(), remedy::no_display));
  }
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(bool visible) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  // A presentation stays on the projector while the speaker uses another screen.
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  // The desktop finds the icon by this name.
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "warpwalk");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "warpwalk");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "warpwalk");
#endif
  const glm::ivec2 size = first_size();
  window_ = glfwCreateWindow(size.x, size.y, "Warpwalk", nullptr, nullptr);
  if (window_ == nullptr) {
    const std::string cause = last_error();
    throw Unavailable(
        fmt::format("The display has no OpenGL 3.3 ({}). {}", cause, remedy::old_opengl));
  }
  glfwSetWindowSizeLimits(window_, 640, 480, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  if (is_wayland()) wayland_.emplace(window_, wake);
  // On Wayland a swap that waits for the screen never returns while the window is hidden. The
  // compositor prevents tearing there, and the window's loop limits the frame rate.
  glfwSwapInterval(wayland_ ? 0 : 1);
  wake_on_changes(window_);
  load(glfwGetProcAddress);
}

glm::ivec2 Window::pixels() const {
  glm::ivec2 size(0);
  glfwGetFramebufferSize(window_, &size.x, &size.y);
  return size;
}

float Window::scale() const {
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  return std::isfinite(scale) ? std::clamp(scale, 1.0F, 4.0F) : 1;
}

void Window::set_title(const std::string& title) {
  if (title != std::exchange(title_, title)) glfwSetWindowTitle(window_, title.c_str());
}

void Window::fill_screen(bool on) {
  if (std::exchange(fills_screen_, on) == on) return;
  int monitors = 0;
  glfwGetMonitors(&monitors);
  const bool is_full_screen = glfwGetWindowMonitor(window_) != nullptr;
  if (!wayland_ || (on ? monitors == 1 : is_full_screen)) return switch_full_screen(on);
  // GLFW's full screen needs a monitor, and Wayland does not tell a window where it is. A maximized
  // window stays on its own monitor.
  if (on) was_maximized_ = glfwGetWindowAttrib(window_, GLFW_MAXIMIZED) == GLFW_TRUE;
  glfwSetWindowAttrib(window_, GLFW_DECORATED, on ? GLFW_FALSE : GLFW_TRUE);
  if (!was_maximized_) on ? glfwMaximizeWindow(window_) : glfwRestoreWindow(window_);
}

void Window::switch_full_screen(bool on) {
  if (!on)
    return glfwSetWindowMonitor(window_, nullptr, windowed_corner_.x, windowed_corner_.y,
                                windowed_size_.x, windowed_size_.y, GLFW_DONT_CARE);
  if (!wayland_) glfwGetWindowPos(window_, &windowed_corner_.x, &windowed_corner_.y);
  glfwGetWindowSize(window_, &windowed_size_.x, &windowed_size_.y);
  GLFWmonitor* monitor = monitor_at(windowed_corner_ + windowed_size_ / 2);
  if (const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr)
    glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::close() { glfwSetWindowShouldClose(window_, GLFW_TRUE); }
bool Window::is_closing() const { return glfwWindowShouldClose(window_) == GLFW_TRUE; }
bool Window::is_minimized() const {
  // A compositor may wait for a frame of the new size before it shows the window again.
  if (wayland_) return wayland_->is_hidden() && pixels() == presented_pixels_;
  return glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE;
}

void Window::present() {
  if (wayland_) wayland_->request_confirmation();
  presented_pixels_ = pixels();
  glfwSwapBuffers(window_);
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR || std::exchange(has_reported_error_, true)) return;
  fmt::print(
      stderr, "warpwalk: OpenGL reports {}, and the picture may be wrong.\n",
      error == GL_OUT_OF_MEMORY ? "too little memory" : fmt::format("the error {:#x}", error));
}

void Window::wait(double seconds) {
  const double deadline = glfwGetTime() + seconds;
  glfwPollEvents();
  // GLFW also returns for events that need no new frame. On Wayland, every frame causes some.
  while (!is_woken.exchange(false)) {
    const double left = deadline - glfwGetTime();
    if (left <= 0) return;
    std::isinf(left) ? glfwWaitEvents() : glfwWaitEventsTimeout(left);
  }
}

void Window::wake() {
  is_woken = true;
  glfwPostEmptyEvent();
}

}  // namespace warpwalk::gl
