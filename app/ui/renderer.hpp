// Paints ImGui's triangles into the bound framebuffer.
#pragma once

#include <memory>

#include "gpu/raster/colour.hpp"

struct ImDrawData;

namespace warpwalk {

class Renderer {
 public:
  virtual ~Renderer() = default;

  virtual void paint(ImDrawData& frame, Colour background) = 0;
};

std::unique_ptr<Renderer> opengl_renderer();

}  // namespace warpwalk
