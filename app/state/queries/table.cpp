// Fetches rows, and has the device count a histogram.
#include "app/state/queries/table.hpp"

#include "gpu/raster/density.hpp"

namespace warpwalk {

RowsQuery::Answer RowsQuery::answer(Scene& scene) const {
  const Script& script = scene.script();
  const int id = buffer_to_show(script, scene.step, buffer);
  Answer made{.before = {id, first}};
  if (scene.step > 0 && script.may_change(scene.step, id)) {
    made.before.values = scene.timeline().read(scene.step - 1, id, first, count);
    made.now = scene.cells(id, first, count);
  } else {
    made.before = made.now = scene.cells(id, first, count);
  }
  return made;
}

StatisticsQuery::Answer StatisticsQuery::answer(Scene& scene) const {
  constexpr int bins = 48;
  Answer made{buffer_to_show(scene.script(), scene.step, buffer)};
  const int shown = field < scene.script().buffers[made.buffer].type.field_count ? field : 0;
  made.summary = scene.summary(made.buffer, shown);
  if (made.summary.tame) {
    made.histogram = histogram(scene.device(), column_of(scene.view(made.buffer), shown),
                               *made.summary.tame, bins);
  }
  return made;
}

}  // namespace warpwalk
