// A range of cells, and the one that a zoom shows.
#pragma once

#include <algorithm>
#include <cmath>

#include "app/worker/zoom.hpp"

namespace warpwalk {

/// The cells of [begin, end).
struct CellRange {
  int begin = 0;
  int end = 0;

  int count() const { return end - begin; }
  bool contains(int cell) const { return cell >= begin && cell < end; }
  bool operator==(const CellRange&) const = default;
};

/// The cells of a buffer of `length` that a zoom shows, if the whole zoom spans `extent` cells.
inline CellRange cells_in_view(Zoom zoom, double extent, int length) {
  const int begin = std::min(static_cast<int>(zoom.begin * extent + 1e-6), length);
  return {begin,
          std::clamp(static_cast<int>(std::ceil(zoom.end() * extent - 1e-6)), begin, length)};
}

}  // namespace warpwalk
