// What earlier passes over a run's buffers have found, so that a frame reads each buffer once.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "gpu/analysis/profile.hpp"

namespace warpwalk {

struct ColumnCache {
  /// A buffer, a field, and the version of its bytes.
  using Key = std::tuple<int, int, int>;

  std::map<Key, Summary> summaries;
  /// By buffer and field. It predicts the axis of the next version.
  std::map<std::pair<int, int>, std::optional<Interval>> last_ranges;
  /// The array view's latest bins, which its minimap shares.
  std::optional<Key> binned;
  Bins bins;
};

}  // namespace warpwalk
