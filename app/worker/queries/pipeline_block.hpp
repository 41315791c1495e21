// What one block does in its shared memory, round by round: a round ends at a barrier.
#pragma once

#include <set>
#include <vector>

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"

namespace warpwalk {

struct BlockRoundsQuery {
  /// From a cell that was read to one that was written. Both count from the block's first cell.
  struct Wire {
    int from;  ///< -1 if the value came from no cell of this array.
    int to;

    auto operator<=>(const Wire&) const = default;
  };
  struct Operand {
    CellId cell;
    Value value;
  };
  /// What one thread read and wrote in the present round.
  struct Work {
    struct Result {
      Operand written;
      std::vector<int> sources;  ///< Positions in `reads`.
      bool adds = false;
    };

    int thread = -1;  ///< -1 if there is no trace.
    std::vector<Operand> reads;
    std::vector<Result> results;
  };
  struct Answer {
    int buffer = -1;  ///< -1 if the step has no shared array of numbers.
    int block = 0;
    Cells cells;  ///< The block's array after the present round.
    std::vector<std::vector<Wire>> rounds;
    bool traced = false;
    std::set<int> read;  ///< The buffers that the present round reads, and those that it writes.
    std::set<int> written;
    int working = 0;            ///< The threads that read or write in the present round.
    std::vector<Work> nearest;  ///< Those that work nearest to `along`, from the nearest.
  };
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::step;

  int block = 0;
  double along = 0;  ///< A share of the block's cells.

  bool operator==(const BlockRoundsQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
