// Dear ImGui on the current OpenGL context, as one surface that fills the framebuffer.
#pragma once

#include <memory>

#include "app/gl/transfer.hpp"
#include "app/ui/rect.hpp"

namespace warpwalk {

namespace gl {
class Textures;
}
class Renderer;

class Gui {
 public:
  /// `scale` is pixels per layout unit.
  Gui(gl::Transfer& transfer, float scale);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  float scale() const { return scale_; }
  /// Call it between frames. It also applies a change of theme.
  void restyle(float scale);
  gl::Textures& textures() { return *textures_; }

  /// Call it before a frame that shows new results. A GPU takes about 0.15 ms to switch from CUDA
  /// to OpenGL, and does so during the layout if it has this work. A picture that is uploaded later
  /// makes it switch back.
  void start_ahead(std::span<const std::weak_ptr<const Picture>> pictures);
  /// Returns the whole surface, in layout units.
  Rect begin(glm::ivec2 pixels);
  /// Draws the frame into the bound framebuffer, or only ends it.
  void end(bool paint = true);

 private:
  std::unique_ptr<gl::Textures> textures_;
  std::unique_ptr<Renderer> renderer_;
  float scale_;
};

}  // namespace warpwalk
