// Reads directives into a state, and checks them against a run.
#include "app/views/view_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/views/registry.hpp"
#include "app/views/run_arguments.hpp"
#include "gpu/analysis/gpu_models.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// One number from `low` to `high` for each pair of those, with commas between.
std::vector<float> numbers_within(const Directive& directive,
                                  const std::vector<std::pair<double, double>>& limits,
                                  std::string_view wanted) {
  const std::vector<std::string_view> parts = split(directive.value, ',');
  std::vector<float> numbers;
  for (std::size_t at = 0; at < parts.size() && at < limits.size(); ++at) {
    const double number = parse_number(parts[at]).value_or(NAN);
    if (number >= limits[at].first && number <= limits[at].second)
      numbers.push_back(static_cast<float>(number));
  }
  if (numbers.size() != parts.size() || parts.size() != limits.size())
    refuse_value(directive, wanted);
  return numbers;
}

Zoom parse_zoom(const Directive& directive) {
  const std::vector<std::string_view> ends = split(directive.value, ',');
  const double from = parse_number(ends.front()).value_or(NAN);
  const double to = parse_number(ends.back()).value_or(NAN);
  if (!(ends.size() == 2 && from >= 0 && from + 1e-10 < to && to <= 1))
    refuse_value(directive, "FROM,TO, as fractions of the length from 0 to 1");
  return {from, to - from};
}

void read_display(State& state, const Directive& directive) {
  const auto& [name, value, where] = directive;
  if (name == "step" || name == "play") {
    (name == "step" ? state.pending.step : state.pending.play) = directive;
    // Go to a numbered step immediately, so that no other step is shown first.
    const std::optional<int> step = value == "end" ? Playback::end : parse_index(value);
    if (name == "step" && step) state.playback.go_to(*step);
  } else if (name == "view") {
    if (!state.views) state.views.emplace();
    for (const std::string_view view : split(value, ','))
      state.views->insert(view_named(view).name);
  } else if (name == "buffer") {
    state.buffer = value;
  } else if (name == "field") {
    state.field =
        static_cast<int>(numbers_within(directive, {{0, 1 << 16}}, "a field’s number, from 0")[0]);
  } else if (name == "cell") {
    state.selection = parse_cell(value);
  } else if (name == "follow") {
    if (value != "forwards") refuse_value(directive, "forwards");
    state.follow_forwards = true;
  } else if (name == "thread") {
    const std::vector<std::string_view> parts = split(value, ':');
    const std::optional<int> block = parse_index(parts.front());
    const std::optional<int> thread = parts.size() == 2 ? parse_index(parts.back()) : std::nullopt;
    if (!block || (parts.size() > 1 && thread.value_or(1024) >= 1024))
      refuse_value(directive, "BLOCK or BLOCK:THREAD");
    state.threads = {*block, thread.value_or(0) / warp_size, thread};
  } else if (name == "line") {
    if (value.empty()) refuse_value(directive, "a number, end, or text from a source line");
    state.line_moves = {{.kind = LineMove::Kind::named, .name = directive}};
  } else if (name == "variable") {
    state.variable = value;
  } else if (name == "colour") {
    if (value != "values" && value != "reads") refuse_value(directive, "values or reads");
    state.colours_reads = value == "reads";
  } else if (name == "gpu") {
    state.gpu = gpu_model_named(value).model;
  } else if (name == "zoom") {
    state.zoom = parse_zoom(directive);
  } else if (name == "camera") {
    const auto numbers = numbers_within(
        directive, {{-1e6, 1e6}, {-1.58, 1.58}, {1e-3, 1e6}, {-1e7, 1e7}, {-1e7, 1e7}},
        "YAW,PITCH,ZOOM,X,Y, with the angles in radians");
    state.camera = {numbers[0], numbers[1], numbers[2], {numbers[3], numbers[4]}};
  } else if (name == "spread") {
    state.spread = numbers_within(directive, {{0, 1}}, "a number from 0 to 1")[0];
  } else {
    throw BadInput(
        fmt::format("'{}' is not a directive. docs/lessons.md lists the directives.", name));
  }
}

}  // namespace

State state_from(const ViewArguments& arguments) {
  State state{.spec = {built_in_sources().front()}};
  for (const Directive& directive : arguments) {
    directive.with_location([&] {
      if (!read_run_directive(state.spec, directive) &&
          !read_comparison_directive(state, directive))
        read_display(state, directive);
    });
  }
  Spec& spec = state.spec;
  (arguments.empty() ? Directive() : arguments.back()).with_location([&] {
    if (spec.fault != nullptr) spec.given = spec.fault->overlaid(spec.given);
    spec.source->resolve(spec.given);
    if (!spec.source->can.change_settings && (!spec.input.is_generated() || !spec.edits.empty()))
      throw BadInput(spec.source->name +
                     (spec.source->can.take_arguments
                          ? " is a program, which makes its own input. Give it arguments after --."
                          : " is a recording, whose input cannot be changed."));
    if (!spec.source->main_input.empty() && !spec.input.path.empty() && spec.input.values)
      throw BadInput("--input excludes --values, unless it names another input.");
    if (!spec.input.columns.empty() && spec.input.path.empty())
      throw BadInput("--columns picks from a file, so it needs --input.");
    if (!spec.input.flags.given.empty() && spec.input.path.empty())
      throw BadInput("--" + spec.input.flags.given.begin()->first + " needs --input.");
  });
  if (!spec.source->path.empty()) state.opened = spec.source;
  if (spec.fault != nullptr) state.tab = InspectorTab::findings;
  if (!state.line_moves.empty() && !state.views) state.views = ViewSet{"warp"};
  if (!state.line_moves.empty() && !state.selection) state.tab = InspectorTab::thread;
  return state;
}

NamedCell parse_cell(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const auto index =
      colon == std::string_view::npos ? std::nullopt : parse_index(text.substr(colon + 1));
  if (!index)
    throw BadInput(fmt::format("A cell is BUFFER:INDEX, such as keys:0, and not '{}'.", text));
  return {std::string(text.substr(0, colon)), *index};
}

CellId require_cell(const Timeline& timeline, int step, const NamedCell& cell) {
  const int buffer = timeline.require(cell.buffer, step);
  const int length = timeline.length(step, buffer);
  if (cell.index >= length) {
    throw BadInput(fmt::format("There is no {}[{}]: at step {}, {} has {}.", cell.buffer,
                               cell.index, step, cell.buffer, counted(length, "cell")));
  }
  return {buffer, cell.index};
}

void check_view_arguments(const ViewArguments& arguments, const RunInfo& run_info, int step) {
  for (const Directive& directive : arguments) {
    directive.with_location([&] {
      if (directive.name == "cell")
        require_cell(*run_info.timeline, step, parse_cell(directive.value));
      if (directive.name == "buffer") run_info.timeline->require(directive.value);
      if (directive.name != "view") return;
      for (const std::string_view view : split(directive.value, ',')) {
        if (!view_named(view).applies(run_info))
          throw BadInput(fmt::format("This run of {} has nothing for the {} view to show.",
                                     run_info.name, view));
      }
    });
  }
}

}  // namespace warpwalk
