// Paints ImGui's triangles into the bound framebuffer.
#pragma once

#include <memory>

#include "gpu/raster/colour.hpp"

struct ImDrawData;

namespace warpwalk {

namespace gl {
class Textures;
}

class Renderer {
 public:
  virtual ~Renderer() = default;

  virtual void paint(ImDrawData& frame, Colour background) = 0;
};

/// OpenGL paints, unless it runs on the CPU: our own loops are then several times as fast.
/// WARPWALK_PAINT=opengl or cpu overrides the choice.
std::unique_ptr<Renderer> choose_renderer(gl::Textures& textures);

}  // namespace warpwalk
