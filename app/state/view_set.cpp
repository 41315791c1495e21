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
  return script.find_if(
      [](const BufferInfo& info) { return !info.value_names.empty() && info.role != Role::marks; });
}

int image_buffer(const Script& script) {
  return script.find_if([](const BufferInfo& info) { return info.width > 0 && !info.shared; });
}

int text_buffer(const Script& script) { return script.find_if(std::mem_fn(&BufferInfo::is_text)); }

ViewSet possible_views(const Outline& outline) {
  const Script& script = *outline.script;
  const bool has_tree = geometry_buffer(script) >= 0 && script.find(Role::nodes) >= 0;
  return ViewSet()
      .with(View::space, geometry_buffer(script) >= 0)
      .with(View::tree, has_tree)
      .with(View::cost, has_tree && script.find(Role::candidates) >= 0)
      .with(View::image, image_buffer(script) >= 0)
      .with(View::text, text_buffer(script) >= 0)
      .with(View::digits,
            outline.buffer(0).type.size == 4 && script.length(0, 0) > 0 &&
                std::ranges::any_of(script.stages,
                                    [](const Stage& stage) { return stage.digit.bits > 0; }))
      .with(View::states, states_buffer(*outline.script) >= 0)
      .with(View::array, true)
      .with(View::flow, true)
      .with(View::threads, !script.saved);
}

ViewSet usual_views(const Outline& outline) {
  constexpr int most_in_flow = 128;
  const ViewSet possible = possible_views(outline);
  const ViewSet special =
      possible.with(View::array, false).with(View::flow, false).with(View::threads, false);
  const bool small = outline.script->length(0, 0) <= most_in_flow;
  if (special.has(View::space)) return special.with(View::array, !special.has(View::tree));
  if (outline.saved != nullptr && special.empty())
    return special.with(View::array, true).with(View::flow, small);
  if (outline.saved != nullptr)
    return special.with(View::array, outline.saved->lab.empty() || special.has(View::digits) ||
                                         special.has(View::states));
  if (special.has(View::image)) return special.with(View::threads, true);
  if (!small) return special.with(View::array, !special.has(View::text));
  if (!special.empty()) return special.with(View::flow, true);
  // Bars say much about values that move within one buffer, and little about flags and offsets.
  const bool in_place = std::ranges::any_of(outline.script->stages,
                                            [](const Stage& stage) { return stage.may_write(0); });
  return special.with(View::flow, true).with(in_place ? View::array : View::threads, true);
}

}  // namespace warpwalk
