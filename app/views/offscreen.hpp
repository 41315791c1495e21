// The views with no window, for `render` and `bench`.
#pragma once

#include <string_view>

#include "app/gl/headless.hpp"
#include "app/views/stack.hpp"

namespace warpwalk {

class Offscreen {
 public:
  /// `display` is auto, interop or copy.
  Offscreen(Device& device, glm::ivec2 pixels, std::string_view display, bool with_caption = true);

  const char* path() const { return chosen_.transfer->path(); }

  /// Records the run of `state`. What it gives is valid until another is drawn.
  const Outline& open(State& state);
  /// Draws `state` once all that its views ask for has been answered. Throws if that fails.
  void draw(State& state);
  Image image() const { return gl::read_pixels({0, 0}, pixels_); }

 private:
  void lay_out(State& state, bool paint);

  glm::ivec2 pixels_;
  bool with_caption_;
  gl::Headless context_;
  gl::ChosenTransfer chosen_;
  Gui gui_;
  Session session_;
  ViewStack stack_;
};

}  // namespace warpwalk
