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

int states_buffer(const Script& script) {
  const auto found = std::ranges::find_if(script.buffers, [](const BufferInfo& info) {
    return !info.value_names.empty() && info.role != Role::marks;
  });
  return found == script.buffers.end() ? -1 : static_cast<int>(found - script.buffers.begin());
}

ViewSet possible_views(const Outline& outline) {
  return ViewSet()
      .with(View::space, geometry_buffer(*outline.script) >= 0)
      .with(View::tree, outline.script->find(Role::nodes) >= 0)
      .with(View::cost, outline.script->find(Role::candidates) >= 0)
      .with(View::image, outline.buffer(0).width > 0)
      .with(View::text, outline.buffer(0).is_text())
      .with(View::digits,
            std::ranges::any_of(outline.script->stages,
                                [](const Stage& stage) { return stage.digit.bits > 0; }))
      .with(View::states, states_buffer(*outline.script) >= 0)
      .with(View::array, true)
      .with(View::flow, true)
      .with(View::threads, true);
}

ViewSet usual_views(const Outline& outline) {
  constexpr int most_in_flow = 128;
  const ViewSet possible = possible_views(outline);
  const ViewSet special =
      possible.with(View::array, false).with(View::flow, false).with(View::threads, false);
  const bool small = outline.script->length(0, 0) <= most_in_flow;
  if (special.has(View::space)) return special.with(View::array, !special.has(View::tree));
  if (special.has(View::image)) return special.with(View::threads, true);
  if (!small) return special.with(View::array, !special.has(View::text));
  if (!special.empty()) return special.with(View::flow, true);
  // Bars say much about values that move within one buffer, and little about flags and offsets.
  const bool in_place = std::ranges::any_of(outline.script->stages,
                                            [](const Stage& stage) { return stage.may_write(0); });
  return special.with(View::flow, true).with(in_place ? View::array : View::threads, true);
}

}  // namespace warpwalk
