// The jobs that draw points and triangles: one finds the nearest at each pixel, and one colours it.
#pragma once

#include "gpu/analysis/column.hpp"
#include "gpu/model/geometry.hpp"
#include "gpu/raster/colour.hpp"
#include "gpu/raster/projection.hpp"

namespace warpwalk {

constexpr Colour dropped_colour = rgb(0x98A2B5);

/// The points from `begin` on in `order`, up to the next shift's, are drawn moved by `offset`.
struct Shift {
  int begin;
  Vector3 offset;

  bool operator==(const Shift&) const = default;
};

/// What is drawn, and from where. A pixel of `nearest` is a depth's bits above an item's number.
struct SpaceScene {
  static constexpr unsigned long long nothing = ~0ULL;

  const float* coordinates;
  int floats_per_item;  ///< 2 or 3 for points, and 9 for triangles.
  int count;
  const int* order;           ///< If not null, a point's number is its place here.
  const unsigned char* kept;  ///< If not null, a point with a 0 here is drawn as a grey cross.
  Projection projection;
  int width;
  int height;
  unsigned long long* nearest;
};

/// Sets `kept` to 1 for each listed point.
struct MarkKept {
  const int* listed;
  int listed_count;
  unsigned char* kept;
  int count;
};

struct SplatPoints {
  SpaceScene scene;
  const Shift* shifts;
  int shift_count;
  float radius;  ///< In pixels.
  float cross_radius;
};

struct FillTriangles {
  SpaceScene scene;
  int lanes;  ///< The threads that share each triangle's rows; 1 on the CPU.
};

/// For the CPU, if the triangles are few and so large. Each block goes through all of them, and
/// fills only its own bands of rows, which needs no atomics.
struct FillBands {
  SpaceScene scene;
};

/// The deepest node that holds all of a stretch of `order`.
struct StartNode {
  int id;
  TreePath tree_path;
  Colour colour;  ///< 0 unless it is a leaf.
};

/// A tree, with a `StartNode` for each stretch of `1 << shift` points, which shortens their walks.
struct ShadedTree {
  const Node* nodes;
  int count;
  StartNode* starts;
  int start_count;
  int shift;
};

struct FindStartNodes {
  ShadedTree tree;
};

/// Lists every colour that a value can have.
struct ListValueColours {
  static constexpr int steps = 6 * 256;

  Colour* colours;  ///< One more than `steps`.
};

struct ShadeSpace {
  SpaceScene scene;
  ShadedTree tree;  ///< Colours by node, unless `values` has any length.
  Column values;    ///< One for each item, in input order.
  float low;
  float per_unit;
  const Colour* value_colours;
  Vector3 focus_low;  ///< Points outside this box are dimmed.
  Vector3 focus_high;
  Colour* pixels;
};

}  // namespace warpwalk
