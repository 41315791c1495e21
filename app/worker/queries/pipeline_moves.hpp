// Where a pass's last stage puts the values: as ribbons over the whole view, and cell by cell.
#pragma once

#include <vector>

#include "app/worker/cell_range.hpp"
#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"

namespace warpwalk {

/// The cells of `to` hold values from those of `from`.
struct Ribbon {
  CellRange from;
  CellRange to;
};

struct CellMove {
  int from;
  int to;
  Value value;
  int count = 1;  ///< More for a cell that names a range.
};

struct Moves {
  enum class Evidence : std::uint8_t {
    none,
    trace,
    values,  ///< Each value was found where a buffer of offsets says that it is.
  };

  Evidence evidence = Evidence::none;
  int group = 0;  ///< The cells that a ribbon starts from.
  std::vector<Ribbon> ribbons;
  std::vector<CellMove> in_lens;  ///< By `to`.
};

struct MovesQuery {
  using Answer = Moves;
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::step;

  Zoom zoom;
  CellRange lens;

  bool operator==(const MovesQuery&) const = default;
  /// It is empty until the step at which the pass has scattered.
  Answer answer(QueryContext& context) const;
};

/// A power of two that cuts `cells` into about two dozen ribbons; 1 if each cell can have its own.
int ribbon_group(int cells);

}  // namespace warpwalk
