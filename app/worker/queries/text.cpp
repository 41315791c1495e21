// Reads a page of text, and traces it.
#include "app/worker/queries/text.hpp"

namespace warpwalk {

TextQuery::Answer TextQuery::answer(QueryContext& context) const {
  const int id = context.timeline().find(buffer);
  if (id < 0) return {};
  return {context.cells(id, first, count),
          find_value(context.device(), column_of(context.view(id), 0), 0, 0)};
}

TouchesQuery::Answer TouchesQuery::answer(QueryContext& context) const {
  const Cells cells{context.timeline().find(page.buffer), page.first,
                    std::vector<Value>(page.count)};
  if (context.line) return touches_at_line(context, cells);
  if (!context.run_info().can.trace) return changes_of(context, context.step, cells);
  const auto trace = trace_of(context, context.step, cells);
  return trace != nullptr
             ? touches_of(*trace, context.timeline().barriers_before(context.step), cells)
             : Answer();
}

}  // namespace warpwalk
