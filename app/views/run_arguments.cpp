// Reads the directives that choose a run, its input, and what it is compared with.
#include "app/views/run_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/io/expected.hpp"
#include "app/io/files.hpp"
#include "app/sources/code/bare_code.hpp"
#include "app/sources/shown_as.hpp"
#include "app/state/comparison.hpp"
#include "app/views/program_arguments.hpp"
#include "app/views/view_arguments.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

std::pair<std::string, std::string> sides_of(const Directive& directive, std::string_view wanted) {
  const std::size_t equals = directive.value.find('=');
  if (equals == std::string::npos) refuse_value(directive, wanted);
  return {directive.value.substr(0, equals), directive.value.substr(equals + 1)};
}

Edit parse_edit(const Directive& directive) {
  const char* wanted = "CELL=NUMBER or CELL:FIELD=NUMBER";
  const auto [place, text] = sides_of(directive, wanted);
  const std::vector<std::string_view> parts = split(place, ':');
  const std::optional<int> cell = parse_index(parts.front());
  const std::optional<int> field = parts.size() == 1 ? 0 : parse_index(parts.back());
  const std::optional<double> number = parse_number(text);
  if (!cell || !field || !number || parts.size() > 2) refuse_value(directive, wanted);
  return {{0, *cell}, *field, *number};
}

const Source& open_named_source(const Directive& directive) {
  if (!directive.where.empty() && extension_of(directive.value) == ".cu")
    throw BadInput(
        "A lesson is data, and never runs code of its own. Record the run with warpwalk run "
        "FILE.cu --record FILE.wwk, and name that.");
  return open_source(directive.value);
}

void read_input(Spec& spec, const Directive& directive) {
  const NamedFile file = file_named_by(directive).value();
  if (spec.source->main_input.empty()) {
    spec.input.path = directive.value;
    return;
  }
  const std::string name = file.buffer.empty() ? spec.source->main_input : file.buffer;
  std::string& path = name == spec.source->main_input ? spec.input.path : spec.other_inputs[name];
  if (!path.empty())
    throw BadInput(fmt::format(
        "--input is given more than once for {}. Name each input, as in BUFFER=FILE.", name));
  path = file.path;
  if (path.empty()) refuse_value(directive, "FILE or BUFFER=FILE");
}

void read_against(State& state, const Directive& directive) {
  if (!state.against) state.against.emplace();
  const std::string& value = directive.value;
  if (value == "correct") {
    if (!state.spec.source->can.change_settings) refuse_value(directive, "another source");
    state.against->without_fault = true;
    return;
  }
  if (is_source_file(value) || value.find('=') == std::string::npos) {
    if (state.against->other != nullptr) refuse_value(directive, "only one other source");
    state.against->other = &open_named_source(directive);
    return;
  }
  const Source& source =
      state.against->other != nullptr ? *state.against->other : *state.spec.source;
  const auto [setting, text] = sides_of(directive, "NAME=VALUE");
  state.against->changes.set(setting, source.require_setting(setting).validate(text));
}

}  // namespace

void refuse_value(const Directive& directive, std::string_view wanted) {
  throw BadInput(fmt::format("{}{} takes {}, and got '{}'.", directive.where.empty() ? "--" : "",
                             directive.name, wanted, directive.value));
}

std::optional<NamedFile> file_named_by(const Directive& directive,
                                       const std::filesystem::path& folder) {
  const std::string& value = directive.value;
  if ((directive.name == "lab" || directive.name == "against") && is_source_file(value))
    return NamedFile{"", value};
  if (directive.name != "input") return std::nullopt;
  const std::string buffer = value.substr(0, value.find('='));
  std::error_code absent;
  // A file whose own name has the form BUFFER=FILE is taken as it is.
  if (buffer == value || buffer.empty() || !std::ranges::all_of(buffer, is_name_letter) ||
      std::filesystem::exists(folder / value, absent))
    return NamedFile{"", value};
  return NamedFile{buffer, value.substr(buffer.size() + 1)};
}

bool read_run_directive(Spec& spec, const Directive& directive) {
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
    if (value != "cpu") refuse_value(directive, "cpu");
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

bool read_comparison_directive(State& state, const Directive& directive) {
  const auto& [name, value, where] = directive;
  if (name == "against") {
    read_against(state, directive);
  } else if (name == "expect") {
    const auto [buffer, path] = sides_of(directive, "BUFFER=FILE");
    check_expected_name(path);
    state.expected.push_back({buffer, path});
  } else if (name == "expect-step") {
    const std::optional<int> step = value == "end" ? Playback::end : parse_index(value);
    if (!step) refuse_value(directive, "a step’s number, or end");
    for (Expectation& expectation : state.expected) expectation.step = step;
  } else if (name == "tolerance") {
    state.tolerance = parse_tolerance(value);
  } else {
    return false;
  }
  return true;
}

}  // namespace warpwalk
