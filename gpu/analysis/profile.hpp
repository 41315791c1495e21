// A stretch of a buffer as a few hundred slices, each with its range, mean and bins, in one pass.
#pragma once

#include <functional>
#include <optional>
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

/// The cells of [first, first + count), in equal slices, each with `rows` bins.
struct BinGrid {
  int first = 0;
  int count = 0;
  int slices = 1;
  int rows = 0;

  bool operator==(const BinGrid&) const = default;
};

/// How many values of each slice fall in each equal part of `axis`. Those outside go to its edge.
struct Bins {
  BinGrid grid;
  Interval axis;
  Memory counts;  ///< Slice after slice, then the largest of them.
};

struct Profile {
  std::vector<Slice> slices;
  Summary summary;
  Bins bins;
};

Profile profile(Device& device, const Column& column, BinGrid grid, Interval axis = {});

/// It does not wait for the device.
Bins bin_values(Device& device, const Column& column, BinGrid grid, Interval axis);

/// Bins on the axis that `axis_of` gives for the cells' own range. The one pass uses an axis that
/// is predicted from a sample and from `last_range`, and only a wrong prediction costs a second.
Profile profile_on_own_axis(Device& device, const Column& column, BinGrid grid,
                            const std::function<Interval(Interval)>& axis_of,
                            std::optional<Interval>& last_range);

}  // namespace warpwalk
