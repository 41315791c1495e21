// What is shown, as a list of directives. Both command-line flags and lesson pages produce one.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/state/state.hpp"

namespace warpwalk {

using ViewArguments = std::vector<Directive>;

/// The step is left in `State::pending`, because it can be found only once the run exists. Throws
/// `BadInput`, naming the invalid directive.
State state_from(const ViewArguments& arguments);

ViewArguments view_arguments_of(const State& state, const RunInfo& run_info, int step);

/// The command-line arguments that open it, without the program and the command.
std::vector<std::string> as_arguments(const ViewArguments& arguments);
/// A line for a POSIX shell.
std::string as_command(const ViewArguments& arguments);

/// A directive's value, as FILE or BUFFER=FILE.
struct NamedFile {
  std::string buffer;  ///< Empty if it names none.
  std::string path;

  std::string value_with(const std::string& other_path) const {
    return buffer.empty() ? other_path : buffer + "=" + other_path;
  }
};

/// `nullopt` if its value is not a file's name. A relative name is looked for in `folder`.
std::optional<NamedFile> file_named_by(const Directive& directive,
                                       const std::filesystem::path& folder = {});

/// "keys:3"
NamedCell parse_cell(std::string_view text);
/// Throws `BadInput` unless the cell exists at `step`.
CellId require_cell(const Timeline& timeline, int step, const NamedCell& cell);
/// Throws `BadInput` if the run has nothing for a view, a buffer or a cell that is named.
void check_view_arguments(const ViewArguments& arguments, const RunInfo& run_info, int step);

}  // namespace warpwalk
