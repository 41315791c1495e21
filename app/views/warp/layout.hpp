// Which of a warp's rows are shown, which are folded, and where each is.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <vector>

#include "gpu/model/warp_lines.hpp"

namespace warpwalk {

/// One strip across the warp view.
struct WarpStrip {
  enum class Kind : std::uint8_t {
    row,
    exchange,  ///< The values and wires of the row above.
    pass,      ///< The heading of a loop's pass.
    fold,      ///< Several passes.
    call,      ///< The name of the function that is entered.
    split,     ///< A note on the next row's branch.
    step_end,  ///< After a barrier.
  };

  Kind kind;
  RowRange rows;
  int loop = -1;
  int first_pass = 0;  ///< From 0.
  int end_pass = 0;
  float top = 0;
  float height = 0;

  float bottom() const { return top + height; }
};

/// From the row that parts the lanes to the row in which they meet.
struct BranchBracket {
  float top;
  float bottom;
  int nesting;
};

struct WarpLayout {
  static constexpr float row_height = 22;

  struct Choices {
    int current = -1;  ///< The row that must not be folded.
    int end = 0;       ///< The rows from here on are left out.
    std::set<int> unfolded_loops;

    bool operator==(const Choices&) const = default;
  };

  WarpLayout() = default;
  WarpLayout(const WarpLines& lines, const Choices& choices,
             const std::function<float(int row)>& exchange_height);

  std::vector<WarpStrip> strips;
  std::vector<BranchBracket> brackets;

  float height() const { return strips.empty() ? 0 : strips.back().bottom(); }
  /// The row's own strip, or the fold that it is in. Null if it is left out.
  const WarpStrip* strip_of(int row) const;
};

RowRange rows_of_passes(const WarpLoop& loop, int first_pass, int end_pass);
/// Whether it is long enough to be folded.
bool is_long_loop(const WarpLines& lines, const WarpLoop& loop);
/// Whether the row parts its lanes, other than by ending a loop for some of them.
bool is_branch(const WarpLines& lines, int row);

}  // namespace warpwalk
