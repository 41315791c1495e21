// What the inspector asks: some rows of a buffer, and its statistics.
#pragma once

#include <string>
#include <vector>

#include "app/state/query.hpp"
#include "app/state/scene.hpp"

namespace warpwalk {

struct RowsQuery {
  struct Answer {
    Cells now;
    Cells before;  ///< The same cells a step earlier, as far as they existed.
  };
  static constexpr Rank rank = Rank::detail;
  static constexpr Life life = Life::lingers;

  std::string buffer;
  int first = 0;
  int count = 0;

  bool operator==(const RowsQuery&) const = default;
  Answer answer(Scene& scene) const;
};

struct StatisticsQuery {
  struct Answer {
    int buffer = -1;
    Summary summary;
    std::vector<unsigned> histogram;  ///< Over `summary.tame`.
  };
  static constexpr Rank rank = Rank::detail;
  static constexpr Life life = Life::lingers;

  std::string buffer;
  int field = 0;

  bool operator==(const StatisticsQuery&) const = default;
  Answer answer(Scene& scene) const;
};

}  // namespace warpwalk
