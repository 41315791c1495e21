// Paints a user interface's triangles on the CPU, as OpenGL would paint them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "gpu/raster/colour.hpp"

namespace warpwalk {

struct MeshVertex {
  float x;
  float y;
  float u;
  float v;
  Colour colour;
};

/// The pixels from `left` and `top` up to, but not including, `right` and `bottom`.
struct PixelBox {
  int left;
  int top;
  int right;
  int bottom;
};

struct MeshTexture {
  enum class Kind : std::uint8_t {
    font,     ///< Only its alpha is used, and that is interpolated.
    picture,  ///< The nearest pixel is used.
    relief,   ///< Likewise, after shading as in shaders/relief.frag.
  };

  const Colour* pixels;
  int width;
  int height;
  Kind kind;
};

/// Triangles that share a clip box and a texture. Only upright rectangles of one colour use the
/// texture, and such a rectangle abcd must be the triangles abc and acd, from its top left.
struct Mesh {
  const MeshVertex* vertices;
  std::span<const std::uint16_t> indices;
  PixelBox clip;
  MeshTexture texture;
};

struct Canvas {
  Colour* top_row;
  int width;
  int height;
  std::ptrdiff_t stride;  ///< In pixels. It is negative if the bottom row comes first.
  bool blue_first;        ///< The bytes are to be BGRA.
  float scale_x;          ///< Pixels for each unit of a vertex.
  float scale_y;
};

/// Blends the meshes, in order, over an opaque `background`.
void paint_meshes(std::span<const Mesh> meshes, Colour background, const Canvas& canvas);

}  // namespace warpwalk
