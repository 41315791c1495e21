// What the states view asks: which other blocks' cells each block read in a step, and in what
// order.
#pragma once

#include <string>
#include <vector>

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"

namespace warpwalk {

struct LookBackQuery {
  struct Look {
    int column = -1;            ///< The cell of the states that the block wrote.
    std::vector<CellId> reads;  ///< In other columns, in the order in which it read them.
    std::vector<CellId> writes;
  };
  /// In the order in which the blocks wrote their states.
  using Answer = std::vector<Look>;
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  std::vector<std::string> buffers;  ///< The states, and then those with a cell for each state.

  bool operator==(const LookBackQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
