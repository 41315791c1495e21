// Reads the log of a launch's one execution, which is in the order of time.
#include "app/worker/queries/look_back.hpp"

#include <set>

namespace warpwalk {

LookBackQuery::Answer LookBackQuery::answer(QueryContext& context) const {
  const Timeline& timeline = context.timeline();
  if (context.step == 0 || !timeline.stage_of(context.step).unordered) return {};
  const auto seen = context.source().observe(timeline.stage_index(context.step), {});
  if (!seen) return {};
  std::set<int> shown;
  for (const std::string& name : buffers) shown.insert(timeline.find(name));
  const int states = timeline.find(buffers.front());

  std::map<unsigned, Look> by_block;
  std::vector<unsigned> order;
  for (const Access& access : seen->log) {
    if (!access.touches_cell() || access.barriers != timeline.barriers_before(context.step) ||
        !shown.contains(access.buffer))
      continue;
    Look& look = by_block[access.block];
    if (access.writes()) look.writes.push_back(cell_of(access));
    if (access.reads() && access.buffer != states) look.reads.push_back(cell_of(access));
    if (access.writes() && access.buffer == states && std::exchange(look.column, access.cell) < 0)
      order.push_back(access.block);
  }
  Answer looks;
  for (const unsigned block : order) {
    Look& look = looks.emplace_back(std::move(by_block[block]));
    std::erase_if(look.reads, [&](CellId cell) { return cell.index == look.column; });
  }
  return looks;
}

}  // namespace warpwalk
