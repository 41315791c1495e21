// Reads a page of text, and traces it.
#include "app/state/queries/text.hpp"

namespace warpwalk {

TextQuery::Answer TextQuery::answer(Scene& scene) const {
  const int id = scene.script().find(buffer);
  if (id < 0) return {};
  return {scene.cells(id, first, count),
          find_value(scene.device(), column_of(scene.view(id), 0), 0, 0)};
}

TouchesQuery::Answer TouchesQuery::answer(Scene& scene) const {
  const Cells cells{scene.script().find(page.buffer), page.first, std::vector<Value>(page.count)};
  if (scene.script().saved) return changes_of(scene, scene.step, cells);
  const auto trace = trace_of(scene, scene.step, cells);
  return trace != nullptr ? touches_of(*trace, scene.script().barriers_before(scene.step), cells)
                          : Answer();
}

}  // namespace warpwalk
