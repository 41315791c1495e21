// Statistics and searches that run on the device, so that a buffer is never copied to the host.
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
  std::optional<Interval> all;  ///< `nullopt` if no cell holds a number.
  /// The range to draw: without infinities, and without the limits of integer types.
  std::optional<Interval> drawable;
  int nans = 0;
  int unwritten = 0;
};

Summary summarize(Device& device, const Column& column);

// Each search returns the first matching cell at or after `start`, and wraps around at the end.

/// A float matches the number of its own type that is nearest to `value`.
std::optional<int> find_value(Device& device, const Column& column, double value, int start);
std::optional<int> find_nan(Device& device, const Column& column, int start);
std::optional<int> find_unwritten(Device& device, const Column& column, int start);
/// A cell of `view` whose bytes differ from the same cell of `other`, or that `other` lacks.
std::optional<int> find_different(Device& device, const BufferView& view, const BufferView& other,
                                  int start);
/// A cell that `step` changed or created.
std::optional<int> find_changed(RunSource& source, int step, int buffer, int start);

/// The nearest step after `step` (`direction` 1) or before it (-1) that changes the cell's bytes.
std::optional<int> find_change_in_time(RunSource& source, int step, CellId cell, int direction);

/// Copies the listed cells to the host. All of them must exist.
std::vector<Value> gather(Device& device, const BufferView& view, const std::vector<int>& indices);

}  // namespace warpwalk
