// The views with no window, for exports and for `bench`.
#pragma once

#include <functional>
#include <string_view>

#include "app/gl/headless.hpp"
#include "app/views/view_area.hpp"

namespace warpwalk {

class Offscreen {
 public:
  /// `display` is auto, interop or copy. With no caption, a unit of the layout is a pixel.
  Offscreen(Device& device, glm::ivec2 pixels, std::string_view display, bool with_caption = true);

  const char* path() const { return chosen_.transfer->path(); }
  glm::ivec2 pixels() const { return pixels_; }

  /// Records the run of `state`, and takes its cue. What it gives is valid until another is drawn.
  const RunInfo& open(State& state);
  /// Lets `seconds` pass, and draws `state` once all that its views ask for has been answered.
  /// Throws if that fails. `also` is called in each frame, and may ask for more.
  void draw(State& state, double seconds = 0, const std::function<void(Frame&)>& also = {});
  /// Throws `Unavailable` if OpenGL has failed to draw it.
  Image image() const;
  /// Draws it too.
  std::string svg(State& state, const std::function<void(Frame&)>& also = {});

 private:
  void lay_out(State& state, double seconds, bool paint, const std::function<void(Frame&)>& also);

  glm::ivec2 pixels_;
  bool with_caption_;
  gl::Headless context_;
  std::unique_ptr<Device> second_device_;
  gl::ChosenTransfer chosen_;
  Gui gui_;
  Session session_;
  ViewArea view_area_;
};

}  // namespace warpwalk
