// What the network view asks: the comparisons that the threads made in some steps.
#pragma once

#include <vector>

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"

namespace warpwalk {

/// Two keys that a thread compared, and then left or copied to each other's places.
struct Comparator {
  int low;
  int high;
  /// 1 if the larger key ended in `high`, -1 if in `low`, and 0 if the keys do not tell.
  int direction;
  bool swapped;
};

struct NetworkColumn {
  int step;
  int buffer;                           ///< The keys, or the shared array that stands for them.
  std::vector<Comparator> comparators;  ///< Those that touch a row, by `low`.
  std::vector<Value> keys;              ///< After the step, by row; shorter if the buffer is.
  int stride = 0;                       ///< The largest distance, rounded down to a power of two.
  bool mirrored = false;  ///< Each key meets its mirror image in a run of 2 × stride.
};

struct NetworkQuery {
  struct Answer {
    double length = 1;      ///< The cells that the whole zoom spans.
    std::vector<int> rows;  ///< The cells in view or, if they are too many, a sample of them.
    bool sampled = false;
    Interval range;
    /// The first has no comparators: it holds the keys before `first_step`.
    std::vector<NetworkColumn> columns;
  };
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::run;

  Zoom zoom;
  int first_step = 1;
  int last_step = 0;
  int most_rows = 64;

  bool operator==(const NetworkQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
