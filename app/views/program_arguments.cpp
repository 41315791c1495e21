// Reads a program's options from directives, and writes them out again.
#include "app/views/program_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "app/sources/code/bare_code.hpp"

namespace warpwalk {
namespace {

/// In the order of `CompilerChoice`.
constexpr std::array<std::string_view, 3> compiler_names = {"auto", "nvcc", "clang"};

}  // namespace

bool is_program_directive(const Directive& directive) {
  constexpr std::array<std::string_view, 6> names = {"with",     "include-dir", "define",
                                                     "compiler", "time-limit",  "argument"};
  return std::ranges::count(names, directive.name) > 0;
}

void read_program_directive(Spec& spec, const Directive& directive) {
  const auto& [name, value, where] = directive;
  // With these, a lesson could put code of its own into an example.
  if (!where.empty())
    throw BadInput(
        fmt::format("A lesson cannot say '{}'. It can set an example's settings.", name));
  const bool is_for_any_code = name == "compiler" || name == "time-limit";
  if (!(is_for_any_code ? spec.source->can.edit_code : spec.source->can.take_arguments))
    throw BadInput(fmt::format("{} for a program: a .cu file with a main(). {} is not one.",
                               name == "argument" ? "Arguments after -- are" : "--" + name + " is",
                               spec.source->name));
  ProgramOptions& options = spec.program;
  if (name == "argument") {
    options.arguments.push_back(value);
  } else if (name == "define") {
    if (value.empty() || !is_name_letter(value[0]) || value.find('\n') != std::string::npos)
      throw BadInput(fmt::format("-D takes NAME or NAME=VALUE, and got '{}'.", value));
    options.definitions.push_back(value);
  } else if (name == "compiler") {
    const auto* const found = std::ranges::find(compiler_names, value);
    if (found == compiler_names.end())
      throw BadInput(fmt::format("--compiler takes auto, nvcc or clang, and got '{}'.", value));
    options.compiler = static_cast<CompilerChoice>(found - compiler_names.begin());
  } else if (name == "time-limit") {
    options.time_limit = parse_number(value).value_or(0);
    if (!(options.time_limit >= 0.001 && options.time_limit <= 1e7))
      throw BadInput(
          fmt::format("--time-limit takes seconds, from 0.001 to 10000000, and got '{}'.", value));
  } else if (value.empty()) {
    throw BadInput(fmt::format("--{} takes a path, and got nothing.", name));
  } else {
    std::vector<std::string>& paths =
        name == "with" ? options.other_files : options.include_folders;
    const std::string path = std::filesystem::absolute(value).lexically_normal();
    if (std::ranges::count(paths, path) == 0) paths.push_back(path);
  }
}

std::vector<Directive> program_directives(const ProgramOptions& options) {
  std::vector<Directive> directives;
  const auto add = [&](const char* name, const std::vector<std::string>& values) {
    for (const std::string& value : values) directives.push_back({name, value});
  };
  add("with", options.other_files);
  add("include-dir", options.include_folders);
  add("define", options.definitions);
  if (options.compiler != CompilerChoice::automatic)
    add("compiler", {std::string(compiler_names[static_cast<int>(options.compiler)])});
  if (options.time_limit != ProgramOptions().time_limit)
    add("time-limit", {fmt::format("{}", options.time_limit)});
  if (options.on_gpu) add("device", {"cuda"});
  add("argument", options.arguments);
  return directives;
}

}  // namespace warpwalk
