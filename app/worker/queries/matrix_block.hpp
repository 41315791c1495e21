// What the matrix view asks of the trace: a block's tiles and variables, and a cell's sources.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"
#include "gpu/analysis/block_tiles.hpp"
#include "gpu/model/warp_lines.hpp"

namespace warpwalk {

struct TileQuery {
  using Answer = std::optional<BlockTiles>;  ///< `nullopt` for a step with no trace.
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::step;

  std::int64_t block = 0;

  bool operator==(const TileQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

/// The cells that a value comes from, within the launch that writes it. For a global cell that the
/// present launch has yet to write, it is the value that the launch leaves there.
struct CellSourcesQuery {
  struct Answer {
    /// All the global ones, and the shared ones that this step loads or reads for it.
    CellRanges cells;
    bool is_later = false;
    bool is_complete = true;
    /// The block and the thread of the write, if it is in this launch.
    std::optional<std::pair<std::int64_t, int>> writer;
  };
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::step;

  NamedCell cell;
  bool looks_ahead = true;

  bool operator==(const CellSourcesQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

/// The lines of all the warps of a block, which cover `step` and often its whole launch.
struct BlockLinesQuery {
  struct Answer {
    std::vector<std::shared_ptr<const WarpLines>> warps;  ///< Empty if the step has no lines.
    /// The variable from which its threads make their last global write, if that is just one.
    std::string stored_variable;
    int stored_to = -1;
  };
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  int step = 0;
  std::int64_t block = 0;

  bool operator==(const BlockLinesQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
