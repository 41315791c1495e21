// The window's keys, clicks and drops. ImGui gets one press or release in each frame, so that none
// is lost when they come quickly or a frame is slow.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "app/gl/window.hpp"
#include "app/ui/rect.hpp"

namespace warpwalk {

/// A key that was pressed, or else a character that was typed. `key` is a GLFW key code, chosen by
/// what the key types in the user's layout and not by its position.
struct Keystroke {
  int key = 0;
  unsigned character = 0;
  bool control = false;
  bool shift = false;
  bool alt = false;
};

struct FrameEvents {
  std::vector<Keystroke> keys;
  std::vector<std::string> dropped;
  bool any = false;
};

class Events {
 public:
  /// There must be an ImGui context, which outlives this.
  explicit Events(gl::Window& window);
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;
  ~Events();

  bool waiting() const { return !queue_.empty(); }
  /// Passes this frame's events to ImGui. `scale` is pixels per layout unit.
  FrameEvents deliver(float scale);
  /// Makes the window draw as it does after an input event. Any thread may call it.
  static void request_frames();

 private:
  struct Event {
    enum class Kind : std::uint8_t { key, character, button, move, scroll };

    Kind kind;
    int code = 0;
    int action = 0;
    int modifiers = 0;
    int scancode = 0;
    Vec2 amount{0};
  };

  static Events& of(GLFWwindow* window);
  void push(const Event& event);
  /// Returns whether the next event has to wait for another frame.
  bool pass_on(const Event& event, FrameEvents& frame);

  gl::Window& window_;
  std::deque<Event> queue_;
  std::vector<std::string> dropped_;
  Vec2 mouse_;
  unsigned buttons_ = 0;
  int frames_to_hold_ = 0;
};

}  // namespace warpwalk
