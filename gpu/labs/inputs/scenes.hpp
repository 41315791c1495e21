// The jobs that make triangles and pictures on the device, the same on the GPU and on the CPU.
#pragma once

#include <cstdint>

#include "gpu/model/geometry.hpp"

namespace warpwalk {

enum class SceneShape : std::uint8_t { room, uniform, torus_knot, sphere, terrain, all_equal };

struct GenerateTriangles {
  Triangle* triangles;
  int count;
  SceneShape shape;
  unsigned seed;
};

struct GeneratePicture {
  uchar4* pixels;
  int width;
  int height;
  unsigned seed;
};

}  // namespace warpwalk
