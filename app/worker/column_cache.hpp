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
};

}  // namespace warpwalk
