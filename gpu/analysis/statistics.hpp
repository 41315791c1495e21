// Questions about a buffer that the device answers, so that the buffer never crosses to the host.
#pragma once

#include <optional>
#include <vector>

#include "gpu/analysis/statistics_jobs.hpp"
#include "gpu/model/run_source.hpp"

namespace warpwalk {

Column column_of(const BufferView& view, int field);

struct Interval {
  double low = 0;
  double high = 0;

  double extent() const { return high - low; }
  bool operator==(const Interval&) const = default;
};

struct Summary {
  std::optional<Interval> all;  ///< Nothing if no cell holds a number.
  /// Without the infinities and the integers' extremes: the range to draw.
  std::optional<Interval> tame;
  int nans = 0;
  int unwritten = 0;
};

Summary summarize(Device& device, const Column& column);

// Each search gives the first cell at or after `start` that matches, going round the end.

/// A float matches the f32 that is nearest to `value`.
std::optional<int> find_value(Device& device, const Column& column, double value, int start);
std::optional<int> find_nan(Device& device, const Column& column, int start);
/// A cell of `view` whose bytes are not those of the same cell in `other`, or that `other` lacks.
std::optional<int> find_different(Device& device, const BufferView& view, const BufferView& other,
                                  int start);
/// A cell that `step` changed, or brought into being.
std::optional<int> find_changed(RunSource& source, int step, int buffer, int start);

/// The nearest step after `step` (`direction` 1) or before it (-1) that changes the cell's bytes.
std::optional<int> find_change_in_time(RunSource& source, int step, CellId cell, int direction);

/// The listed cells, all of which must exist.
std::vector<Value> gather(Device& device, const BufferView& view, const std::vector<int>& indices);

}  // namespace warpwalk
