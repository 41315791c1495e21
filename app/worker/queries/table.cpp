// Fetches rows, and has the device count a histogram.
#include "app/worker/queries/table.hpp"

#include "gpu/raster/density.hpp"

namespace warpwalk {

RowsQuery::Answer RowsQuery::answer(QueryContext& context) const {
  const Timeline& timeline = context.timeline();
  const int id = buffer_to_show(timeline, context.step, buffer);
  Answer made{.before = {id, first}};
  if (context.step > 0 && timeline.may_change(context.step, id)) {
    made.before.values = context.source().read(context.step - 1, id, first, count);
    made.now = context.cells(id, first, count);
  } else {
    made.before = made.now = context.cells(id, first, count);
  }
  return made;
}

StatisticsQuery::Answer StatisticsQuery::answer(QueryContext& context) const {
  constexpr int bins = 48;
  Answer made{buffer_to_show(context.timeline(), context.step, buffer)};
  const int shown = field < context.timeline().buffers[made.buffer].type.field_count() ? field : 0;
  made.summary = context.summary(made.buffer, shown);
  if (made.summary.drawable) {
    made.histogram = histogram(context.device(), column_of(context.view(made.buffer), shown),
                               *made.summary.drawable, bins);
  }
  return made;
}

}  // namespace warpwalk
