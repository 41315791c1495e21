// Chooses views by the roles and sizes of a run's buffers.
#include "app/state/view_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/runtime/error.hpp"
#include "gpu/runtime/format.hpp"

namespace warpwalk {

View view_named(std::string_view name) {
  std::vector<std::string> names;
  for (const ViewName& known : view_names) {
    if (known.name == name) return known.view;
    names.emplace_back(known.name);
  }
  throw BadInput(fmt::format("No view is called '{}'. The views are {}.", name, listed(names)));
}

int geometry_buffer(const Script& script) {
  return std::max(script.find(Role::points), script.find(Role::triangles));
}

ViewSet possible_views(const Outline& outline) {
  return ViewSet()
      .with(View::space, geometry_buffer(*outline.script) >= 0)
      .with(View::tree, outline.script->find(Role::nodes) >= 0)
      .with(View::array, true)
      .with(View::flow, true)
      .with(View::threads, true);
}

ViewSet usual_views(const Outline& outline) {
  constexpr int most_in_flow = 128;
  const ViewSet possible = possible_views(outline);
  if (possible.has(View::space))
    return ViewSet()
        .with(View::space, true)
        .with(possible.has(View::tree) ? View::tree : View::array, true);
  if (outline.script->length(0, 0) > most_in_flow) return ViewSet().with(View::array, true);
  // Bars say much about values that move within one buffer, and little about flags and offsets.
  const bool in_place = std::ranges::any_of(outline.script->stages,
                                            [](const Stage& stage) { return stage.may_write(0); });
  return ViewSet().with(View::flow, true).with(in_place ? View::array : View::threads, true);
}

}  // namespace warpwalk
