// The views with no window, for exports and for `bench`.
#pragma once

#include <functional>
#include <string_view>

#include "app/gl/headless.hpp"
#include "app/views/view_area.hpp"

namespace warpwalk {

class Offscreen {
 public:
  /// `display` is auto, interop or copy. With no caption, a layout unit is one pixel.
  Offscreen(Device& device, glm::ivec2 pixels, std::string_view display, bool with_caption = true);

  const char* path() const { return chosen_.transfer->path(); }
  glm::ivec2 pixels() const { return pixels_; }

  /// Runs the spec of `state`, and goes to its pending step. The result is valid until another run
  /// is drawn.
  const RunInfo& open(State& state);
  /// Advances time by `seconds`, and draws `state` once all its views' queries are answered. Throws
  /// if that fails. `also` is called in each frame, and may add queries.
  void draw(State& state, double seconds = 0, const std::function<void(Frame&)>& also = {});
  /// Draws what a window would show first: a large run's input, while the rest is recorded. From
  /// then on `draw` also waits for all the work that a window does ahead.
  void draw_first_picture(State& state);
  /// Throws `Unavailable` if OpenGL has failed to draw it.
  Image image() const;
  /// Draws `state`, and returns it as an SVG document.
  std::string svg(State& state, const std::function<void(Frame&)>& also = {});
  using Surround = std::function<void(Frame&, Rect& area)>;
  /// The same. `surround` draws first, and cuts the room that it takes from the views' area.
  std::string svg_within(State& state, const Surround& surround);

 private:
  void lay_out(State& state, double seconds, bool paint, const std::function<void(Frame&)>& also);

  glm::ivec2 pixels_;
  bool with_caption_;
  Surround surround_;
  gl::Headless context_;
  std::unique_ptr<Device> second_device_;
  gl::ChosenTransfer chosen_;
  Gui gui_;
  Session session_;
  ViewArea view_area_;
};

}  // namespace warpwalk
