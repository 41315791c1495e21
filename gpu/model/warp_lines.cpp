// What follows from a warp's rows: shares of active lanes, steps over calls, and searches.
#include "gpu/model/warp_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

namespace warpwalk {

std::string Decision::text() const {
  const std::string numbers = arithmetic == formula ? "" : ": " + arithmetic;
  return kind == Kind::condition ? fmt::format("{} is {}{}", formula, result, numbers)
                                 : fmt::format("{} is chosen by {}{}", result, formula, numbers);
}

std::string Assignment::text() const {
  const std::string& right = arithmetic.empty() ? formula : arithmetic;
  return right.empty() || right == value ? value : fmt::format("{} = {}", value, right);
}

RowRange WarpLines::rows_of(int step) const {
  return {
      static_cast<int>(std::ranges::lower_bound(rows, step, {}, &WarpRow::step) - rows.begin()),
      static_cast<int>(std::ranges::upper_bound(rows, step, {}, &WarpRow::step) - rows.begin())};
}

double WarpLines::active_share(RowRange range) const {
  double active = 0;
  for (int row = range.first; row < range.end; ++row) active += std::popcount(rows[row].lanes);
  return range.size() == 0 ? 0 : active / warp_size / range.size();
}

std::vector<WarpLines::LineShare> WarpLines::line_shares(RowRange range) const {
  std::map<std::pair<unsigned, int>, LineShare> sums;
  for (int row = range.first; row < range.end; ++row) {
    const Place place = rows[row].place;
    LineShare& sum = sums[{place.file, place.line}];
    sum = {place, sum.rows + 1, sum.share + std::popcount(rows[row].lanes)};
  }
  std::vector<LineShare> shares;
  shares.reserve(sums.size());
  for (const auto& [key, sum] : sums)
    shares.push_back({sum.place, sum.rows, sum.share / warp_size / sum.rows});
  return shares;
}

namespace {

/// Whether a line at `depth` or less is done once this row is, with the calls that it makes.
bool ends_line(const std::vector<WarpRow>& rows, int row, int depth) {
  if (row + 1 == std::ssize(rows)) return true;
  const WarpRow& next = rows[row + 1];
  return next.depth < depth || (next.depth == depth && !next.resumes);
}

}  // namespace

int WarpLines::step_over(int row) const {
  const int count = all_rows().end;
  if (row + 1 >= count) return count;
  const int depth = std::min(rows[std::max(row, 0)].depth, rows[row + 1].depth);
  do ++row;
  while (!ends_line(rows, row, depth));
  return row;
}

int WarpLines::step_back_over(int row) const {
  if (row <= 0 || rows.empty()) return -1;
  if (row >= all_rows().end) return all_rows().end - 1;
  const int depth = rows[row].depth;
  do --row;
  while (row >= 0 && rows[row].depth >= depth && !ends_line(rows, row, depth));
  return row;
}

std::optional<int> WarpLines::find_row(int step, int lane, Place place,
                                       std::optional<CellId> cell) const {
  const RowRange range = rows_of(step);
  std::optional<int> first;
  std::optional<int> outside;
  for (int row = range.first; row < range.end; ++row) {
    const WarpRow& at = rows[row];
    if (at.place != place || (at.lanes >> lane & 1U) == 0) continue;
    if (!first) first = row;
    if (!cell) break;
    if (((at.reading | at.writing) >> lane & 1U) == 0) continue;
    for (const LaneAccess& access : accesses(row)) {
      if (access.lane != lane) continue;
      if (access.cell == *cell) return row;
      if (access.cell.buffer < 0 && !outside) outside = row;
    }
  }
  return outside ? outside : first;
}

std::optional<Assignment> WarpLines::find_write(RowRange range, int lane, CellId cell,
                                                std::string_view value) const {
  std::optional<Assignment> last;
  for (int row = range.end - 1; row >= range.first; --row) {
    if ((rows[row].writing >> lane & 1U) == 0) continue;
    std::vector<Assignment> made = assignments(row, lane);
    for (auto one = made.rbegin(); one != made.rend(); ++one) {
      if (one->cell != cell) continue;
      if (value.empty() || one->value == value) return std::move(*one);
      if (!last) last = std::move(*one);
    }
  }
  return last;
}

std::string why_no_lines(const RunInfo& run, int step) {
  if (step <= 0) return "Step 0 is the input, so no warp has run yet.";
  const Stage& stage = run.timeline->stage_of(step);
  if (!stage.is_kernel()) {
    return fmt::format(
        "Step {} is {}, so it has no warps to follow.", step,
        stage.kind == Stage::Kind::library ? "a call of a library" : "not part of a launch");
  }
  if (!stage.refusal.empty()) return "CUDA rejects this launch, so no warp ran.";
  if (stage.tracing == Stage::Tracing::no_ptx)
    return fmt::format("{} has no PTX that can be interpreted, so its lines are not known.",
                       stage.name);
  if (!run.can.lines || stage.tracing == Stage::Tracing::not_saved)
    return "This run holds only buffers, and no code to interpret.";
  if (!stage.is_instrumented()) return "A tuned variant is not traced. Choose another variant.";
  return "";
}

}  // namespace warpwalk
