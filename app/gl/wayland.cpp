// Uses Wayland's frame callbacks on GLFW's surface.
#include "app/gl/wayland.hpp"

#include <wayland-client.h>

#include <utility>

// A GLFW that is built for X11 alone does not have these, and their addresses are then null.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] wl_display* glfwGetWaylandDisplay();
[[gnu::weak]] wl_surface* glfwGetWaylandWindow(GLFWwindow* window);
}
// NOLINTEND(readability-identifier-naming)

namespace warpwalk::gl {

bool is_wayland() { return glfwGetWaylandDisplay != nullptr && glfwGetWaylandDisplay() != nullptr; }

WaylandVisibility::WaylandVisibility(GLFWwindow* window, std::function<void()> shown)
    : surface_(glfwGetWaylandWindow(window)), shown_(std::move(shown)) {}

void WaylandVisibility::request_confirmation() {
  static constexpr wl_callback_listener listener = {
      [](void* data, wl_callback* /*callback*/, std::uint32_t /*time*/) {
        auto& self = *static_cast<WaylandVisibility*>(data);
        if (self.is_hidden()) self.shown_();
        self.drop_request();
      }};
  if (pending_ != nullptr) return;
  pending_ = wl_surface_frame(surface_);
  requested_ = std::chrono::steady_clock::now();
  wl_callback_add_listener(pending_, &listener, this);
}

bool WaylandVisibility::is_hidden() const {
  constexpr std::chrono::milliseconds longest_frame(250);
  return pending_ != nullptr && std::chrono::steady_clock::now() - requested_ > longest_frame;
}

void WaylandVisibility::drop_request() {
  if (pending_ != nullptr) wl_callback_destroy(std::exchange(pending_, nullptr));
}

}  // namespace warpwalk::gl
