// A stretch of a buffer as a few hundred slices, each with its range and its mean, in one pass.
#pragma once

#include <vector>

#include "gpu/analysis/profile_job.hpp"
#include "gpu/analysis/statistics.hpp"

namespace warpwalk {

struct Slice {
  int numbers = 0;  ///< Its cells that are written, finite, and no integer's extreme.
  Interval range;
  /// Of integers only: a sum of floats would depend on the order of the threads.
  double sum = 0;
  /// For floats it is the middle of `range`.
  double mean = 0;
  unsigned not_finite = 0;  ///< The bits of `SliceTally`.

  bool operator==(const Slice&) const = default;
};

/// Cuts [first, first + count) into `slices` equal parts, of which there may be at most `count`.
std::vector<Slice> profile(Device& device, const Column& column, int first, int count, int slices);

}  // namespace warpwalk
