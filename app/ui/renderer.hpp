// Paints ImGui's triangles into the bound framebuffer.
#pragma once

#include <memory>
#include <span>

#include "gpu/raster/colour.hpp"

struct ImDrawData;

namespace warpwalk {

struct Picture;

namespace gl {
class Textures;
}

class Renderer {
 public:
  virtual ~Renderer() = default;

  /// As `Gui::start_ahead`.
  virtual void start_ahead(std::span<const std::weak_ptr<const Picture>> /*pictures*/) {}
  virtual void paint(ImDrawData& frame, Colour background) = 0;
};

/// OpenGL paints, unless it runs on the CPU: our own loops are then several times as fast.
/// WARPWALK_PAINT=opengl or cpu overrides the choice.
std::unique_ptr<Renderer> choose_renderer(gl::Textures& textures);

}  // namespace warpwalk
