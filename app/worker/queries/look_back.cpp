// Goes through the trace of a whole launch in the order of time.
#include "app/worker/queries/look_back.hpp"

#include <algorithm>
#include <set>

#include "gpu/model/data_flow.hpp"

namespace warpwalk {

LookBackQuery::Answer LookBackQuery::answer(QueryContext& context) const {
  const Timeline& timeline = context.timeline();
  if (context.step == 0 || !timeline.stage_of(context.step).unordered) return {};
  const auto trace = context.tracer().of_block(timeline.stage_index(context.step), 0);
  if (trace == nullptr || !trace->whole) return {};
  std::set<int> shown;
  for (const std::string& name : buffers) shown.insert(timeline.find(name));
  const int states = timeline.find(buffers.front());

  std::map<unsigned, Look> by_block;
  std::vector<unsigned> order;
  std::vector<int> in_time;
  for (int index = 0; index < std::ssize(trace->accesses); ++index) {
    const Access& access = trace->accesses[index];
    if (access.touches_cell() && access.barriers == timeline.barriers_before(context.step) &&
        shown.contains(access.buffer))
      in_time.push_back(index);
  }
  std::ranges::sort(in_time, [&](int a, int b) { return trace->flow->precedes(a, b); });
  for (const int index : in_time) {
    const Access& access = trace->accesses[index];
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
