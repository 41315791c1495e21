// Reads each directive into a state, and writes a state out again.
#include "app/views/view_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "app/io/expected.hpp"
#include "app/io/files.hpp"
#include "app/io/shell_words.hpp"
#include "app/sources/code/bare_code.hpp"
#include "app/sources/programs/examples.hpp"
#include "app/sources/shown_as.hpp"
#include "app/state/comparison.hpp"
#include "app/state/step_name.hpp"
#include "app/views/program_arguments.hpp"
#include "app/views/registry.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

[[noreturn]] void refuse(const Directive& directive, std::string_view wanted) {
  throw BadInput(fmt::format("{}{} takes {}, and got '{}'.", directive.where.empty() ? "--" : "",
                             directive.name, wanted, directive.value));
}

std::pair<std::string, std::string> sides_of(const Directive& directive, std::string_view wanted) {
  const std::size_t equals = directive.value.find('=');
  if (equals == std::string::npos) refuse(directive, wanted);
  return {directive.value.substr(0, equals), directive.value.substr(equals + 1)};
}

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
  if (numbers.size() != parts.size() || parts.size() != limits.size()) refuse(directive, wanted);
  return numbers;
}

Edit parse_edit(const Directive& directive) {
  const char* wanted = "CELL=NUMBER or CELL:FIELD=NUMBER";
  const auto [place, text] = sides_of(directive, wanted);
  const std::vector<std::string_view> parts = split(place, ':');
  const std::optional<int> cell = parse_index(parts.front());
  const std::optional<int> field = parts.size() == 1 ? 0 : parse_index(parts.back());
  const std::optional<double> number = parse_number(text);
  if (!cell || !field || !number || parts.size() > 2) refuse(directive, wanted);
  return {{0, *cell}, *field, *number};
}

Zoom parse_zoom(const Directive& directive) {
  const std::vector<std::string_view> ends = split(directive.value, ',');
  const double from = parse_number(ends.front()).value_or(NAN);
  const double to = parse_number(ends.back()).value_or(NAN);
  if (!(ends.size() == 2 && from >= 0 && from + 1e-10 < to && to <= 1))
    refuse(directive, "FROM,TO, as fractions of the length from 0 to 1");
  return {from, to - from};
}

const Source& open_named_source(const Directive& directive) {
  if (!directive.where.empty() && extension_of(directive.value) == ".cu")
    throw BadInput(
        "A lesson is data, and never runs code of its own. Record the run with warpwalk run "
        "FILE.cu --record FILE.wwk, and name that.");
  return open_source(directive.value);
}

/// FILE, or BUFFER=FILE. A file whose own name has that form is taken as it is.
void read_input(Spec& spec, const Directive& directive) {
  const std::string& value = directive.value;
  const std::string buffer = value.substr(0, value.find('='));
  std::error_code absent;
  const bool is_named = buffer != value && !buffer.empty() &&
                        std::ranges::all_of(buffer, is_name_letter) &&
                        !std::filesystem::exists(value, absent);
  if (spec.source->main_input.empty()) {
    spec.input.path = value;
    return;
  }
  const std::string name = is_named ? buffer : spec.source->main_input;
  std::string& path = name == spec.source->main_input ? spec.input.path : spec.other_inputs[name];
  if (!path.empty())
    throw BadInput(fmt::format(
        "--input is given more than once for {}. Name each input, as in BUFFER=FILE.", name));
  path = is_named ? value.substr(buffer.size() + 1) : value;
  if (path.empty()) refuse(directive, "FILE or BUFFER=FILE");
}

bool read_run(Spec& spec, const Directive& directive) {
  const auto& [name, value, where] = directive;
  if (name == "lab") {
    spec.source = &open_named_source(directive);
  } else if (name == "set") {
    const auto [setting, text] = sides_of(directive, "NAME=VALUE");
    spec.given.set(setting, spec.source->require_setting(setting).validate(text));
  } else if (name == "break") {
    spec.fault = &spec.source->require_fault(value);
  } else if (name == "input") {
    read_input(spec, directive);
  } else if (name == "columns") {
    spec.input.columns = value;
  } else if (is_read_flag(name)) {
    spec.input.flags.set(name, value);
  } else if (is_program_directive(directive)) {
    read_program_directive(spec, directive);
  } else if (name == "device" && value == "cuda" && where.empty()) {
    spec.program.on_gpu = true;
  } else if (name == "device") {
    if (value != "cpu") refuse(directive, "cpu");
    spec.on_cpu = true;
  } else if (name == "values") {
    spec.input.values = value;
  } else if (name == "as") {
    const auto [buffer, form] = sides_of(directive, "BUFFER=TYPE or BUFFER=TYPE:SHAPE");
    if (!spec.source->can.retype_buffers)
      throw BadInput(spec.source->name + " is a lab, whose buffers keep the types of its code.");
    check_shown_as(form);
    spec.shown_as[buffer] = form;
  } else if (name == "edit") {
    spec.edit(parse_edit(directive));
  } else {
    return false;
  }
  return true;
}

void read_against(State& state, const Directive& directive) {
  if (!state.against) state.against.emplace();
  const std::string& value = directive.value;
  if (value == "correct") {
    if (!state.spec.source->can.change_settings) refuse(directive, "another source");
    state.against->without_fault = true;
    return;
  }
  if (is_source_file(value) || value.find('=') == std::string::npos) {
    if (state.against->other != nullptr) refuse(directive, "only one other source");
    state.against->other = &open_named_source(directive);
    return;
  }
  const Source& source =
      state.against->other != nullptr ? *state.against->other : *state.spec.source;
  const auto [setting, text] = sides_of(directive, "NAME=VALUE");
  state.against->changes.set(setting, source.require_setting(setting).validate(text));
}

/// Returns whether the directive is about a comparison.
bool read_comparison(State& state, const Directive& directive) {
  const auto& [name, value, where] = directive;
  if (name == "against") {
    read_against(state, directive);
  } else if (name == "expect") {
    const auto [buffer, path] = sides_of(directive, "BUFFER=FILE");
    check_expected_name(path);
    state.expected.push_back({buffer, path});
  } else if (name == "expect-step") {
    const std::optional<int> step = value == "end" ? Playback::end : parse_index(value);
    if (!step) refuse(directive, "a step’s number, or end");
    for (Expectation& expectation : state.expected) expectation.step = step;
  } else if (name == "tolerance") {
    state.tolerance = parse_tolerance(value);
  } else {
    return false;
  }
  return true;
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
    if (value != "forwards") refuse(directive, "forwards");
    state.follow_forwards = true;
  } else if (name == "thread") {
    const std::vector<std::string_view> parts = split(value, ':');
    const std::optional<int> block = parse_index(parts.front());
    const std::optional<int> thread = parts.size() == 2 ? parse_index(parts.back()) : std::nullopt;
    if (!block || (parts.size() > 1 && thread.value_or(1024) >= 1024))
      refuse(directive, "BLOCK or BLOCK:THREAD");
    state.threads = {*block, thread.value_or(0) / warp_size, thread};
  } else if (name == "line") {
    if (value.empty()) refuse(directive, "a number, end, or text from a source line");
    state.line_moves = {{.kind = LineMove::Kind::named, .name = directive}};
  } else if (name == "variable") {
    state.variable = value;
  } else if (name == "colour") {
    if (value != "values" && value != "reads") refuse(directive, "values or reads");
    state.colours_reads = value == "reads";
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

void write_run(ViewArguments& words, const Spec& spec) {
  const Example* example = example_in(spec.source->path);
  words.push_back({"lab", example != nullptr ? example->name : spec.source->argument()});
  if (spec.on_cpu) words.push_back({"device", "cpu"});
  if (spec.fault != nullptr) words.push_back({"break", spec.fault->name});
  for (const auto& [setting, text] : spec.given.all())
    words.push_back({"set", fmt::format("{}={}", setting, text)});
  if (!spec.input.path.empty())
    words.push_back({"input", std::filesystem::absolute(spec.input.path).lexically_normal()});
  for (const auto& [buffer, path] : spec.other_inputs)
    words.push_back(
        {"input", buffer + "=" + std::filesystem::absolute(path).lexically_normal().string()});
  if (!spec.input.columns.empty()) words.push_back({"columns", spec.input.columns});
  for (const auto& [flag, value] : spec.input.flags.given) words.push_back({flag, value});
  if (spec.input.values) words.push_back({"values", *spec.input.values});
  for (const auto& [buffer, form] : spec.shown_as)
    words.push_back({"as", fmt::format("{}={}", buffer, form)});
  for (const Edit& edit : spec.edits)
    words.push_back({"edit", fmt::format("{}:{}={}", edit.cell.index, edit.field, edit.number)});
  if (spec.source->can.edit_code)
    std::ranges::copy(program_directives(spec.program), std::back_inserter(words));
}

void write_comparison(ViewArguments& words, const State& state) {
  const SecondRun against = state.against.value_or(SecondRun());
  if (against.without_fault) words.push_back({"against", "correct"});
  if (against.other != nullptr) words.push_back({"against", against.other->argument()});
  for (const auto& [setting, text] : against.changes.all())
    words.push_back({"against", fmt::format("{}={}", setting, text)});
  for (const auto& [buffer, path, step] : state.expected) {
    words.push_back(
        {"expect", buffer + "=" + std::filesystem::absolute(path).lexically_normal().string()});
  }
  if (!state.expected.empty()) {
    const int step = state.expected.front().step.value_or(Playback::end);
    words.push_back({"expect-step", step == Playback::end ? "end" : std::to_string(step)});
  }
  if (state.tolerance) words.push_back({"tolerance", fmt::format("{}", *state.tolerance)});
}

}  // namespace

State state_from(const ViewArguments& arguments) {
  State state{.spec = {built_in_sources().front()}};
  for (const Directive& directive : arguments) {
    directive.with_location([&] {
      if (!read_run(state.spec, directive) && !read_comparison(state, directive))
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

ViewArguments view_arguments_of(const State& state, const RunInfo& run_info, int step) {
  ViewArguments words;
  // A command has the lab's own defaults, so those that have followed the size are written out.
  Spec spec = state.spec;
  for (const Setting& setting : spec.source->settings()) {
    if (setting.suited && run_info.name == spec.source->name && !spec.given.has(setting.name) &&
        run_info.settings.text(setting.name) != spec.settings().text(setting.name))
      spec.given.set(setting.name, run_info.settings.text(setting.name));
  }
  write_run(words, spec);
  const auto add = [&](bool wanted, const char* name, std::string value) {
    if (wanted) words.push_back({name, std::move(value)});
  };
  write_comparison(words, state);
  add(true, "step", name_step(run_info, step));
  for (const ViewType& view : view_types())
    add(state.views && shown_views(state, run_info).contains(view.name), "view", view.name);
  add(run_info.timeline->find(state.buffer) >= 0, "buffer", state.buffer);
  add(state.field > 0, "field", std::to_string(state.field));
  const NamedCell cell = state.selection.value_or(NamedCell());
  const int selected = run_info.timeline->find(cell.buffer);
  add(selected >= 0 && cell.index < run_info.timeline->length(step, selected), "cell",
      fmt::format("{}:{}", cell.buffer, cell.index));
  add(state.follow_forwards, "follow", "forwards");
  const Position at = state.playback.wanted_position();
  const bool names_line = at.line && at.step == step;
  ThreadChoice threads = state.threads;
  if (names_line) {
    // The choice may be of an earlier, larger launch.
    const auto last = static_cast<int>(run_info.timeline->stage_of(step).block.count() - 1);
    threads.block = at.line->block;
    threads.warp = at.line->warp;
    if (threads.thread)
      threads.thread = std::min(threads.warp * warp_size + *threads.thread % warp_size, last);
  }
  const int thread = threads.warp * warp_size + threads.thread.value_or(0) % warp_size;
  const bool names_thread = threads.thread || threads.warp > 0;
  add(names_thread || threads.block > 0, "thread",
      names_thread ? fmt::format("{}:{}", threads.block, thread) : std::to_string(threads.block));
  if (names_line) add(true, "line", std::to_string(at.line->line));
  add(!state.variable.empty(), "variable", state.variable);
  add(state.colours_reads, "colour", "reads");
  add(!state.zoom.is_whole(), "zoom",
      fmt::format("{},{}", state.zoom.begin, std::min(state.zoom.end(), 1.0)));
  const Camera& camera = state.camera;
  add(camera != Camera(), "camera",
      fmt::format("{},{},{},{},{}", camera.yaw, camera.pitch, camera.zoom, camera.pan.x,
                  camera.pan.y));
  add(state.spread > 0, "spread", fmt::format("{}", state.spread));
  return words;
}

std::vector<std::string> as_arguments(const ViewArguments& arguments) {
  std::vector<std::string> words;
  std::vector<std::string> for_program = {"--"};
  for (const auto& [name, value, where] : arguments) {
    if (name == "argument") {
      for_program.push_back(value);
      continue;
    }
    // Joined to its flag, a value that begins with a dash is not taken for another flag.
    if (name != "lab" && !value.starts_with('-')) words.push_back("--" + name);
    words.push_back(value.starts_with('-') ? fmt::format("--{}={}", name, value) : value);
  }
  if (for_program.size() > 1) words.insert(words.end(), for_program.begin(), for_program.end());
  return words;
}

std::string as_command(const ViewArguments& arguments) {
  return "warpwalk " + shell_line(as_arguments(arguments));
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
