// The element types that the space, tree and image views can read.
#pragma once

#include "gpu/model/element.hpp"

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
  int left;     ///< `left` and `right` are -1 in a leaf.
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

/// What a search has done with a node.
struct Mark {
  enum : int { unseen, visited, pruned, present, pruning };
};

struct Bounds {
  float low[3];
  float high[3];

  static constexpr ElementType type() {
    return {"Bounds",
            ElementType::Form::record,
            sizeof(Bounds),
            6,
            {{"x0", Scalar::f32, 0},
             {"y0", Scalar::f32, 4},
             {"z0", Scalar::f32, 8},
             {"x1", Scalar::f32, 12},
             {"y1", Scalar::f32, 16},
             {"z1", Scalar::f32, 20}}};
  }
};

/// A plane at which a node might be split. A node has six for each of its triangles.
struct Candidate {
  float cost;  ///< Infinite if it cannot be used.
  float position;
  int left;
  int right;
  int axis;
  int node;

  static constexpr ElementType type() {
    return {"Candidate",
            ElementType::Form::record,
            sizeof(Candidate),
            6,
            {{"cost", Scalar::f32, 0},
             {"position", Scalar::f32, 4},
             {"left", Scalar::i32, 8},
             {"right", Scalar::i32, 12},
             {"axis", Scalar::i32, 16},
             {"node", Scalar::i32, 20}}};
  }
};

/// A pixel. It has CUDA's name and layout, and is the same type on both back ends.
struct alignas(4) uchar4 {  // NOLINT(readability-identifier-naming)
  unsigned char x;
  unsigned char y;
  unsigned char z;
  unsigned char w;

  WARPWALK_BOTH int operator[](int channel) const {
    return channel == 0 ? x : channel == 1 ? y : channel == 2 ? z : w;
  }

  static constexpr ElementType type() {
    return {
        "u8 × 4",
        ElementType::Form::vector,
        sizeof(uchar4),
        4,
        {{"r", Scalar::u8, 0}, {"g", Scalar::u8, 1}, {"b", Scalar::u8, 2}, {"a", Scalar::u8, 3}}};
  }
};

}  // namespace warpwalk
