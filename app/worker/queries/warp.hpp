// The lines that one warp executed, and what they have done to the buffers by the shown line.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"
#include "gpu/model/warp_lines.hpp"

namespace warpwalk {

/// The nearest block and warp that a launch has.
WarpLine nearest_warp(const Stage& launch, std::int64_t block, int warp);

struct WarpQuery {
  struct Answer {
    std::shared_ptr<const WarpLines> lines;
    std::string why_none;
  };
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::until_replaced;

  std::int64_t block = 0;
  int warp = 0;

  bool operator==(const WarpQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

/// How one thread computed what it wrote to a cell in a step.
struct ArithmeticQuery {
  using Answer = std::optional<Assignment>;
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  int step = 0;
  std::int64_t block = 0;
  int thread = 0;
  CellId cell;
  std::string value;

  bool operator==(const ArithmeticQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

/// The row that is done last once `line` lines of the step are. It may be in an earlier step, or
/// -1.
int row_at(const WarpLines& lines, int step, int line);

/// The cells that the step has written by the line that the context is at.
std::set<CellId> written_by_line(QueryContext& context);

}  // namespace warpwalk
