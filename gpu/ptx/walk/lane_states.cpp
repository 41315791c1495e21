// Each function walks the rows backwards, to know where each lane goes next.
#include "gpu/ptx/walk/lane_states.hpp"

#include <algorithm>

namespace warpwalk::ptx::walk {

void mark_loop(std::vector<WarpRow>& rows, const WarpLoop& loop, int index, Lanes unfinished) {
  Lanes still_in = unfinished;
  int pass = static_cast<int>(loop.passes.size()) - 1;
  for (int row = loop.end - 1; row >= loop.first(); --row) {
    if (row < loop.passes[pass]) --pass;
    still_in |= rows[row].lanes;
    rows[row].left_loop |= loop.lanes & ~still_in;
    rows[row].loop = index;
    rows[row].pass = loop.first_pass + pass;
  }
}

void mark_returns(WalkRecord& record) {
  std::vector<WarpRow>& rows = record.rows;
  const int count = static_cast<int>(rows.size());
  std::array<int, warp_size> next{};
  next.fill(count);
  for (int row = count - 1; row >= 0; --row) {
    const int depth = rows[row].depth;
    const bool returns = has_word(record.code.source(rows[row].place), "return");
    for_lanes(rows[row].lanes, [&](int lane) {
      const int until = std::exchange(next[lane], row);
      if (!returns || (until < count && rows[until].depth >= depth)) return;
      for (int later = row + 1; later < until && rows[later].depth >= depth; ++later)
        rows[later].returned |= lane_bit(lane);
    });
  }
  for (WarpRow& row : rows) row.left_loop &= ~row.returned;
}

void mark_branches(std::vector<WarpRow>& rows) {
  const int count = static_cast<int>(rows.size());
  std::array<int, warp_size> next{};
  next.fill(count);
  for (int row = count - 1; row >= 0; --row) {
    int soonest = count;
    for_lanes(rows[row].lanes, [&](int lane) { soonest = std::min(soonest, next[lane]); });
    const Lanes first = soonest < count ? rows[row].lanes & rows[soonest].lanes : 0;
    if (rows[row].has_condition && first != rows[row].lanes) rows[row].first_side = first;
    for_lanes(rows[row].lanes, [&](int lane) { next[lane] = row; });
  }

  constexpr std::size_t most_parted = 256;
  std::vector<int> parted;
  for (int row = 0; row < count; ++row) {
    const WarpRow& now = rows[row];
    std::erase_if(parted, [&](int earlier) {
      WarpRow& split = rows[earlier];
      const bool is_together = (split.lanes & ~now.returned & ~now.lanes) == 0 &&
                               (now.lanes & split.first_side) != 0 &&
                               (now.lanes & split.lanes & ~split.first_side) != 0;
      if (is_together) split.meets = row;
      return is_together;
    });
    if (parted.size() == most_parted) parted.erase(parted.begin());
    if (now.first_side != 0) parted.push_back(row);
  }
}

}  // namespace warpwalk::ptx::walk
