// Lists the views, and asks each whether it suits a run.
#include "app/views/registry.hpp"

#include <fmt/core.h>

#include "gpu/base/format.hpp"

// A line for each view, from the top of the screen.
// clang-format off
#define WARPWALK_VIEWS(VIEW) \
  VIEW(warp_view) \
  VIEW(space_view) \
  VIEW(split_view) \
  VIEW(events_view) \
  VIEW(tree_view) \
  VIEW(cost_view) \
  VIEW(matrix_view) \
  VIEW(text_view) \
  VIEW(digits_view) \
  VIEW(states_view) \
  VIEW(memory_view) \
  VIEW(pipeline_view) \
  VIEW(array_view) \
  VIEW(network_view) \
  VIEW(flow_view) \
  VIEW(threads_view) \
  VIEW(hardware_view)
// clang-format on

namespace warpwalk {
namespace {

bool is_two_dimensional(const Stage& stage) {
  return stage.is_kernel() && stage.grid.y * stage.block.y > 1;
}

}  // namespace

#define WARPWALK_DECLARE_VIEW(function) ViewType function();
WARPWALK_VIEWS(WARPWALK_DECLARE_VIEW)

const std::vector<ViewType>& view_types() {
#define WARPWALK_LIST_VIEW(function) function(),
  static const std::vector<ViewType> types = {WARPWALK_VIEWS(WARPWALK_LIST_VIEW)};
  return types;
}

const ViewType& view_named(std::string_view name) {
  if (name == "image") name = "matrix";
  std::vector<std::string> names;
  for (const ViewType& type : view_types()) {
    if (type.name == name) return type;
    names.emplace_back(type.name);
  }
  throw BadInput(fmt::format("No view is called '{}'. The views are {}.", name, listed(names)));
}

ViewSet possible_views(const RunInfo& run) {
  ViewSet views;
  for (const ViewType& type : view_types()) {
    if (type.applies(run)) views.insert(type.name);
  }
  return views;
}

ViewSet default_views(const RunInfo& run) {
  ViewSet special;
  for (const ViewType& type : view_types()) {
    if (type.is_default == nullptr && type.applies(run)) special.insert(type.name);
  }
  // Nothing is known of a program's algorithm, so no view that assumes one is a default.
  if (run.program) {
    special.erase("states");
    special.erase("digits");
    if (std::ranges::any_of(run.timeline->stages, is_two_dimensional)) {
      special.erase("memory");
      return special;
    }
    if (image_buffer(*run.timeline) < 0) special.erase("matrix");
    // Beside the memory view, the flow view has room for the rows of only a few steps.
    constexpr int few_steps = 16;
    if (special.size() == 1 && is_small(run) && run.steps() > 0 && run.steps() <= few_steps)
      special.insert("flow");
    return special;
  }
  ViewSet views = special;
  for (const ViewType& type : view_types()) {
    if (type.is_default != nullptr && type.applies(run) && type.is_default(run, special))
      views.insert(type.name);
  }
  // The digits of a few keys are not worth the room that they would take from the pipeline.
  if (views.contains("pipeline")) views.erase("digits");
  return views;
}

ViewSet shown_views(const State& state, const RunInfo& run) {
  ViewSet chosen = state.views.value_or(ViewSet());
  std::erase_if(chosen, [&](const std::string& name) { return !view_named(name).applies(run); });
  return chosen.empty() ? default_views(run) : chosen;
}

}  // namespace warpwalk
