// The jobs that make inputs on the device. A seed gives the same bytes on the GPU and on the CPU.
#pragma once

#include <cstdint>

#include "gpu/model/element.hpp"

namespace warpwalk {

enum class NumberShape : std::uint8_t {
  uniform,
  normal,
  sorted,
  reversed,
  nearly_sorted,
  few_values,
  sawtooth,
  all_equal,
  noisy_wave,
  half_zero,
  negative,
  clustered,
};

struct GenerateNumbers {
  void* values;
  Scalar scalar;
  int count;
  NumberShape shape;
  unsigned seed;
  int span;        ///< The values lie in [0, span).
  bool whole;      ///< They are whole numbers even as floats.
  char delimiter;  ///< For bytes: random letters, with this character between words.
};

enum class PointShape : std::uint8_t {
  torus_knot,
  uniform,
  clusters,
  sphere,
  spiral_galaxy,
  lattice,
  dusty_knot
};

struct GeneratePoints {
  float* coordinates;
  int dimensions;
  int count;
  PointShape shape;
  unsigned seed;
};

/// 0, 1, 2, ...
struct GenerateIndices {
  int* values;
  int count;
};

}  // namespace warpwalk
