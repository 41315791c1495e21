// What the window must ask Wayland directly, because GLFW cannot report it there.
#pragma once

#include <chrono>
#include <functional>

struct GLFWwindow;
struct wl_callback;
struct wl_surface;

namespace warpwalk::gl {

/// GLFW must be initialized. From 3.4 on it chooses between X11 and Wayland at run time.
bool is_wayland();

/// Wayland does not tell a window that it is minimized or covered. It only stops confirming frames.
class WaylandVisibility {
 public:
  /// `shown` is called when a hidden window becomes visible.
  WaylandVisibility(GLFWwindow* window, std::function<void()> shown);
  WaylandVisibility(const WaylandVisibility&) = delete;
  WaylandVisibility& operator=(const WaylandVisibility&) = delete;
  ~WaylandVisibility() { drop_request(); }

  /// Call this before each buffer swap.
  void request_confirmation();
  bool is_hidden() const;

 private:
  void drop_request();

  wl_surface* surface_;
  std::function<void()> shown_;
  wl_callback* pending_ = nullptr;
  std::chrono::steady_clock::time_point requested_;
};

}  // namespace warpwalk::gl
