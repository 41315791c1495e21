// Chooses views by the roles and sizes of a run's buffers.
#include "app/state/view_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {

View view_named(std::string_view name) {
  std::vector<std::string> names;
  for (const ViewName& known : view_names) {
    if (known.name == name) return known.view;
    names.emplace_back(known.name);
  }
  throw BadInput(fmt::format("No view is called '{}'. The views are {}.", name, listed(names)));
}

int geometry_buffer(const Timeline& timeline) {
  return std::max(timeline.find(Role::points), timeline.find(Role::triangles));
}

int states_buffer(const Timeline& timeline) {
  return timeline.find_if(
      [](const BufferInfo& info) { return !info.value_names.empty() && info.role != Role::marks; });
}

int image_buffer(const Timeline& timeline) {
  return timeline.find_if([](const BufferInfo& info) { return info.width > 0 && !info.shared; });
}

int text_buffer(const Timeline& timeline) {
  return timeline.find_if(std::mem_fn(&BufferInfo::is_text));
}

ViewSet possible_views(const RunInfo& run_info) {
  const Timeline& timeline = *run_info.timeline;
  const bool has_tree = geometry_buffer(timeline) >= 0 && timeline.find(Role::nodes) >= 0;
  return ViewSet()
      .with(View::space, geometry_buffer(timeline) >= 0)
      .with(View::tree, has_tree)
      .with(View::cost, has_tree && timeline.find(Role::candidates) >= 0)
      .with(View::image, image_buffer(timeline) >= 0)
      .with(View::text, text_buffer(timeline) >= 0)
      .with(View::digits,
            run_info.buffer(0).type.size == 4 && timeline.length(0, 0) > 0 &&
                std::ranges::any_of(timeline.stages,
                                    [](const Stage& stage) { return stage.digit.bits > 0; }))
      .with(View::states, states_buffer(*run_info.timeline) >= 0)
      .with(View::array, true)
      .with(View::flow, true)
      .with(View::threads, !timeline.saved);
}

ViewSet usual_views(const RunInfo& run_info) {
  constexpr int most_in_flow = 128;
  const ViewSet possible = possible_views(run_info);
  const ViewSet special =
      possible.with(View::array, false).with(View::flow, false).with(View::threads, false);
  const bool small = run_info.timeline->length(0, 0) <= most_in_flow;
  if (special.has(View::space)) return special.with(View::array, !special.has(View::tree));
  if (run_info.saved != nullptr && special.empty())
    return special.with(View::array, true).with(View::flow, small);
  if (run_info.saved != nullptr)
    return special.with(View::array, run_info.saved->lab.empty() || special.has(View::digits) ||
                                         special.has(View::states));
  if (special.has(View::image)) return special.with(View::threads, true);
  if (!small) return special.with(View::array, !special.has(View::text));
  if (!special.empty()) return special.with(View::flow, true);
  // Bars say much about values that move within one buffer, and little about flags and offsets.
  const bool in_place = std::ranges::any_of(run_info.timeline->stages,
                                            [](const Stage& stage) { return stage.may_write(0); });
  return special.with(View::flow, true).with(in_place ? View::array : View::threads, true);
}

}  // namespace warpwalk
