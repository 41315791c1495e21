// The elements that the space and tree views understand.
#pragma once

#include "gpu/runtime/element.hpp"

namespace warpwalk {

template <int D>
struct Point {
  float coordinates[D];

  /// Selects instead of indexing, so that on the GPU a point stays in registers.
  WARPWALK_BOTH float operator[](int axis) const {
    return axis == 0 ? coordinates[0] : axis == 1 ? coordinates[1] : coordinates[D - 1];
  }

  static constexpr ElementType type() {
    return {D == 2 ? "f32 × 2" : "f32 × 3",
            ElementType::Form::vector,
            sizeof(Point),
            D,
            {{"x", Scalar::f32, 0}, {"y", Scalar::f32, 4}, {"z", Scalar::f32, 8}}};
  }
};

struct Triangle {
  Point<3> corners[3];

  static constexpr ElementType type() {
    return {"f32 × 3 × 3",
            ElementType::Form::vector,
            sizeof(Triangle),
            9,
            {{"ax", Scalar::f32, 0},
             {"ay", Scalar::f32, 4},
             {"az", Scalar::f32, 8},
             {"bx", Scalar::f32, 12},
             {"by", Scalar::f32, 16},
             {"bz", Scalar::f32, 20},
             {"cx", Scalar::f32, 24},
             {"cy", Scalar::f32, 28},
             {"cz", Scalar::f32, 32}}};
  }
};

/// A node of a binary space partition. It holds `order[begin:end]`.
struct Node {
  int axis;     ///< -1 until one is chosen.
  float split;  ///< NaN until one is chosen.
  int left;     ///< -1 in a leaf, as `right` is.
  int right;
  int begin;
  int end;

  WARPWALK_BOTH int count() const { return end - begin; }

  static constexpr ElementType type() {
    return {"Node",
            ElementType::Form::record,
            sizeof(Node),
            6,
            {{"axis", Scalar::i32, 0},
             {"split", Scalar::f32, 4},
             {"left", Scalar::i32, 8},
             {"right", Scalar::i32, 12},
             {"begin", Scalar::i32, 16},
             {"end", Scalar::i32, 20}}};
  }
};

}  // namespace warpwalk
