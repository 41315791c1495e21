// Walks the nested loops, and keeps the first pass and the current pass of a long one.
#include "app/views/warp/layout.hpp"

#include <algorithm>

namespace warpwalk {
namespace {

using StripKind = WarpStrip::Kind;

constexpr float note_height = 18;

class StripList {
 public:
  StripList(const WarpLines& lines, const WarpLayout::Choices& choices,
            const std::function<float(int)>& exchange_height)
      : lines_(lines), choices_(choices), exchange_height_(exchange_height) {
    add_rows(lines.all_rows(), -1, false);
  }

  std::vector<WarpStrip> strips;

 private:
  void add(WarpStrip strip, float height) {
    strip.top = strips.empty() ? 0 : strips.back().bottom();
    strip.height = height;
    strips.push_back(strip);
  }

  /// The loop directly inside `parent` that begins at the row, or -1.
  int loop_at(int row, int parent) const {
    for (auto loop = std::ranges::lower_bound(lines_.loops, row, {}, &WarpLoop::first);
         loop != lines_.loops.end() && loop->first() == row; ++loop) {
      if (loop->parent == parent && loop->end > row)
        return static_cast<int>(loop - lines_.loops.begin());
    }
    return -1;
  }

  void add_rows(RowRange range, int parent, bool in_pass) {
    for (int row = range.first; row < std::min(range.end, choices_.end);) {
      if (const int loop = loop_at(row, parent); loop >= 0) {
        add_loop(loop, in_pass);
        row = lines_.loops[loop].end;
      } else {
        add_row(row++, in_pass);
      }
    }
  }

  void add_call(int row) {
    if (row > called_ && row > 0 && lines_.rows[row].depth > lines_.rows[row - 1].depth)
      add({StripKind::call, {row, row}}, note_height);
    called_ = row;
  }

  void add_row(int row, bool in_pass) {
    const WarpRow& at = lines_.rows[row];
    add_call(row);
    // A pass's heading has the note on its branch.
    if (!in_pass && is_branch(lines_, row)) add({StripKind::split, {row, row}}, note_height);
    add({StripKind::row, {row, row + 1}}, WarpLayout::row_height);
    if (at.has_exchange) add({StripKind::exchange, {row, row + 1}}, exchange_height_(row));
    if (row + 1 < std::ssize(lines_.rows) && lines_.rows[row + 1].step != at.step)
      add({StripKind::step_end, {row, row + 1}}, note_height);
  }

  void add_loop(int index, bool in_pass) {
    const WarpLoop& loop = lines_.loops[index];
    const auto count = static_cast<int>(loop.passes.size());
    if (count == 1) return add_rows({loop.first(), loop.end}, index, in_pass);
    add_call(loop.first());
    const int current =
        choices_.current >= loop.end
            ? -1
            : static_cast<int>(std::ranges::upper_bound(loop.passes, choices_.current) -
                               loop.passes.begin() - 1);
    const bool folds = is_long_loop(lines_, loop) && !choices_.unfolded_loops.contains(index);
    for (int pass = 0, end = 1; pass < count && loop.passes[pass] < choices_.end; pass = end++) {
      if (folds && pass > 0 && pass != current) {
        end = pass < current ? current : count;
        add({StripKind::fold, rows_of_passes(loop, pass, end), index, pass, end},
            std::clamp(4.5F * static_cast<float>(end - pass) + 8, 26.0F, 90.0F));
      } else {
        add({StripKind::pass, rows_of_passes(loop, pass, end), index, pass, end}, 22);
        add_rows(rows_of_passes(loop, pass, end), index, true);
      }
    }
  }

  const WarpLines& lines_;
  const WarpLayout::Choices& choices_;
  const std::function<float(int)>& exchange_height_;
  int called_ = -1;  ///< The last row whose call has been named.
};

}  // namespace

RowRange rows_of_passes(const WarpLoop& loop, int first_pass, int end_pass) {
  return {loop.passes[first_pass],
          end_pass < std::ssize(loop.passes) ? loop.passes[end_pass] : loop.end};
}

bool is_long_loop(const WarpLines& lines, const WarpLoop& loop) {
  constexpr int most_short_rows = 14;
  constexpr int most_shuffle_rows = 48;
  const int rows = loop.end - loop.first();
  if (rows <= most_short_rows) return false;
  // The few rounds of a warp's scan or reduction are all shown.
  return rows > most_shuffle_rows ||
         std::none_of(lines.rows.begin() + loop.first(), lines.rows.begin() + loop.end,
                      [](const WarpRow& row) { return row.has_exchange; });
}

bool is_branch(const WarpLines& lines, int row) {
  const WarpRow& at = lines.rows[row];
  if (at.first_side == 0 || row + 1 == std::ssize(lines.rows)) return false;
  return (at.lanes & lines.rows[row + 1].left_loop) == 0;
}

WarpLayout::WarpLayout(const WarpLines& lines, const Choices& choices,
                       const std::function<float(int)>& exchange_height)
    : strips(StripList(lines, choices, exchange_height).strips) {
  std::vector<int> open;
  for (const WarpStrip& strip : strips) {
    const int row = strip.rows.first;
    if (strip.kind != StripKind::row || !is_branch(lines, row)) continue;
    const int meets = lines.rows[row].meets;
    const WarpStrip* end = meets >= 0 ? strip_of(meets) : nullptr;
    if (end == nullptr) continue;
    std::erase_if(open, [&](int earlier) { return earlier <= row; });
    brackets.push_back(
        {strip.top + row_height / 2, end->top + row_height / 2, static_cast<int>(open.size())});
    open.push_back(meets);
  }
}

const WarpStrip* WarpLayout::strip_of(int row) const {
  auto strip = std::ranges::upper_bound(strips, row, {},
                                        [](const WarpStrip& one) { return one.rows.first; });
  while (strip != strips.begin()) {
    --strip;
    if (strip->kind == StripKind::row || strip->kind == StripKind::fold)
      return row < strip->rows.end ? &*strip : nullptr;
  }
  return nullptr;
}

}  // namespace warpwalk
