// What the inspector asks: some rows of a buffer, and its statistics.
#pragma once

#include <string>
#include <vector>

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"

namespace warpwalk {

struct RowsQuery {
  struct Answer {
    Cells now;
    Cells before;  ///< The same cells a step earlier, as far as they existed.
  };
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::until_replaced;

  std::string buffer;
  int first = 0;
  int count = 0;

  bool operator==(const RowsQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

struct StatisticsQuery {
  struct Answer {
    int buffer = -1;
    Summary summary;
    std::vector<unsigned> histogram;  ///< Over `summary.drawable`.
  };
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::until_replaced;

  std::string buffer;
  int field = 0;

  bool operator==(const StatisticsQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
