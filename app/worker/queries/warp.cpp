// Has the source interpret one warp's block.
#include "app/worker/queries/warp.hpp"

#include <algorithm>

#include "gpu/base/error.hpp"

namespace warpwalk {

WarpLine nearest_warp(const Stage& launch, std::int64_t block, int warp) {
  const auto warps = static_cast<int>((launch.block.count() + warp_size - 1) / warp_size);
  return {std::max<std::int64_t>(std::min(block, launch.grid.count() - 1), 0),
          std::max(std::min(warp, warps - 1), 0)};
}

WarpQuery::Answer WarpQuery::answer(QueryContext& context) const {
  if (std::string why = why_no_lines(context.run_info(), context.step); !why.empty())
    return {.why_none = std::move(why)};
  const WarpLine at = nearest_warp(context.timeline().stage_of(context.step), block, warp);
  try {
    return {context.source().warp_lines(context.step, at.block, at.warp),
            "This launch’s lines are not known."};
  } catch (const BadInput& error) {
    return {.why_none = error.what()};
  }
}

ArithmeticQuery::Answer ArithmeticQuery::answer(QueryContext& context) const {
  if (step > context.timeline().steps()) return std::nullopt;
  try {
    const auto lines = context.source().warp_lines(step, block, thread / warp_size);
    if (lines == nullptr) return std::nullopt;
    return lines->find_write(lines->rows_of(step), thread % warp_size, cell, value);
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

int row_at(const WarpLines& lines, int step, int line) {
  const RowRange range = lines.rows_of(step);
  return range.first + std::min(line, range.size()) - 1;
}

std::set<CellId> written_by_line(QueryContext& context) {
  const WarpLine at = context.line.value();
  const auto lines = context.source().warp_lines(context.step, at.block, at.warp);
  std::set<CellId> cells;
  if (lines == nullptr) return cells;
  const int row = row_at(*lines, context.step, at.line);
  for (const WarpLines::BlockWrite& write : lines->writes) {
    if (write.step != context.step || write.row > row) continue;
    const int size = context.run_info().buffer(write.buffer).type.size;
    for (std::int64_t cell = write.offset / size; cell * size < write.offset + write.size; ++cell)
      cells.insert({write.buffer, static_cast<int>(cell)});
  }
  return cells;
}

}  // namespace warpwalk
