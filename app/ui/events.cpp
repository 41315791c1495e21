// Queues GLFW's callbacks, and feeds them to ImGui's back end.
#include "app/ui/events.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include <atomic>
#include <cctype>

#include "app/ui/compat.hpp"

namespace warpwalk {
namespace {

constexpr Vec2 nowhere(-1e6F);
/// A shortcut or a click may open a dialog, whose field needs this many frames to get the focus.
constexpr int frames_to_focus = 3;

std::atomic<bool> frames_requested = false;

/// The code of the ASCII character that the key at `position` types, or 0 if it types none.
/// GLFW's codes for printable keys are ASCII, with letters in upper case.
int typed_by(int position) {
  const char* name = glfwGetKeyName(position, 0);
  if (name == nullptr || std::string_view(name).size() != 1) return 0;
  return name[0] == '+' ? GLFW_KEY_EQUAL : std::toupper(static_cast<unsigned char>(name[0]));
}

/// GLFW names a key by its position on a US keyboard. This gives its code in the user's layout.
int key_in_layout(int position) {
  if (position <= GLFW_KEY_SPACE || position > GLFW_KEY_WORLD_2) return position;
  if (const int typed = typed_by(position)) return typed;
  // A key that types a Cyrillic letter, for example, keeps its US meaning unless another key has
  // it.
  for (int other = GLFW_KEY_APOSTROPHE; other <= GLFW_KEY_GRAVE_ACCENT; ++other) {
    if (typed_by(other) == position) return GLFW_KEY_UNKNOWN;
  }
  return position;
}

}  // namespace

Events& Events::of(GLFWwindow* window) {
  return *static_cast<Events*>(glfwGetWindowUserPointer(window));
}

Events::Events(gl::Window& window) : window_(window), mouse_(nowhere) {
  using Kind = Event::Kind;
  GLFWwindow* handle = window.handle();
  ImGui_ImplGlfw_InitForOpenGL(handle, false);
  glfwSetWindowUserPointer(handle, this);
  glfwSetKeyCallback(handle,
                     [](GLFWwindow* from, int key, int scancode, int action, int modifiers) {
                       // Repeats must not pile up and continue after the release.
                       if (action != GLFW_REPEAT || !of(from).waiting())
                         of(from).push({Kind::key, key, action, modifiers, scancode});
                     });
  glfwSetCharCallback(handle, [](GLFWwindow* from, unsigned character) {
    of(from).push({Kind::character, static_cast<int>(character)});
  });
  glfwSetMouseButtonCallback(handle,
                             [](GLFWwindow* from, int button, int action, int /*modifiers*/) {
                               of(from).push({Kind::button, button, action});
                             });
  glfwSetCursorPosCallback(handle, [](GLFWwindow* from, double x, double y) {
    of(from).push({.kind = Kind::move, .amount = Vec2(x, y)});
  });
  glfwSetCursorEnterCallback(handle, [](GLFWwindow* from, int entered) {
    glm::dvec2 at(nowhere);
    if (entered == GLFW_TRUE) glfwGetCursorPos(from, &at.x, &at.y);
    if (of(from).buttons_ == 0) of(from).push({.kind = Kind::move, .amount = at});
  });
  glfwSetScrollCallback(handle, [](GLFWwindow* from, double x, double y) {
    of(from).push({.kind = Kind::scroll, .amount = Vec2(x, y)});
  });
  glfwSetDropCallback(handle, [](GLFWwindow* from, int count, const char** paths) {
    of(from).dropped_.assign(paths, paths + count);
    request_frames();
  });
}

Events::~Events() { ImGui_ImplGlfw_Shutdown(); }

void Events::push(const Event& event) {
  queue_.push_back(event);
  gl::Window::wake();
}

void Events::request_frames() {
  frames_requested = true;
  gl::Window::wake();
}

bool Events::pass_on(const Event& event, FrameEvents& frame) {
  switch (event.kind) {
    case Event::Kind::key: {
      const int key = key_in_layout(event.code);
      ImGui_ImplGlfw_KeyCallback(window_.handle(),
                                 compat::backend_applies_layout ? event.code : key, event.scancode,
                                 event.action, event.modifiers);
      if (event.action == GLFW_RELEASE) return false;
      const bool control = (event.modifiers & GLFW_MOD_CONTROL) != 0;
      frame.keys.push_back({key, 0, control, (event.modifiers & GLFW_MOD_SHIFT) != 0,
                            (event.modifiers & GLFW_MOD_ALT) != 0});
      if (control || event.code == GLFW_KEY_ENTER) frames_to_hold_ = frames_to_focus;
      return control || event.code >= GLFW_KEY_ESCAPE;
    }
    case Event::Kind::character:
      ImGui_ImplGlfw_CharCallback(window_.handle(), event.code);
      frame.keys.push_back({0, static_cast<unsigned>(event.code)});
      return false;
    case Event::Kind::button:
      buttons_ =
          event.action == GLFW_PRESS ? buttons_ | 1U << event.code : buttons_ & ~(1U << event.code);
      if (event.action == GLFW_RELEASE) frames_to_hold_ = frames_to_focus;
      return true;
    case Event::Kind::move:
      mouse_ = event.amount;
      return waiting() && queue_.front().kind != Event::Kind::move;
    default:
      ImGui_ImplGlfw_ScrollCallback(window_.handle(), event.amount.x, event.amount.y);
      return waiting() && queue_.front().kind != Event::Kind::scroll;
  }
}

FrameEvents Events::deliver(float scale) {
  FrameEvents frame{.dropped = std::exchange(dropped_, {}),
                    .any = frames_requested.exchange(false) || waiting()};
  const bool held = frames_to_hold_ > 0;
  if (held) --frames_to_hold_;
  for (bool full = held; !full && waiting();) {
    const Event event = queue_.front();
    queue_.pop_front();
    full = pass_on(event, frame);
  }
  ImGui_ImplGlfw_NewFrame();
  // GLFW gives the mouse in screen coordinates. The back end has just set their size in pixels.
  compat::set_mouse(mouse_ * ImGui::GetIO().DisplayFramebufferScale.x / scale, buttons_);
  return frame;
}

}  // namespace warpwalk
