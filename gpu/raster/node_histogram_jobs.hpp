// The job that counts a node's points along an axis.
#pragma once

#include "gpu/analysis/column.hpp"

namespace warpwalk {

constexpr int node_histogram_bins = 96;

/// Counts the points of `order[begin:begin + count]` in equal bins.
struct BinNode {
  Column coordinates;  ///< Of all points, on one axis.
  const int* order;
  int begin;
  int count;
  int middle;        ///< The places from here on are counted in a second set of bins.
  float low;         ///< Halved, as each coordinate is, so that no difference overflows.
  float scale;       ///< Bins to a unit of those halves.
  unsigned* counts;  ///< Both sets; all 0 beforehand.
};

}  // namespace warpwalk
