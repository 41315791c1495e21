// What is on show, as a list of words. Flags and a lesson's pages are two spellings of it.
#pragma once

#include <string>
#include <vector>

#include "app/state/state.hpp"

namespace warpwalk {

using ViewArguments = std::vector<Directive>;

/// Its step is left as a cue, since that can be found only once the run is recorded.
/// Throws `BadInput`, naming the directive at fault.
State state_from(const ViewArguments& arguments);

ViewArguments view_arguments_of(const State& state, const RunInfo& run_info, int step);

/// The arguments of the program, but for its command, that open it.
std::vector<std::string> as_arguments(const ViewArguments& arguments);
/// A line for a POSIX shell.
std::string as_command(const ViewArguments& arguments);

/// "keys:3"
NamedCell parse_cell(std::string_view text);
/// Throws `BadInput` unless the cell exists at `step`.
CellId require_cell(const Timeline& timeline, int step, const NamedCell& cell);
/// Throws `BadInput` if the run has nothing for a view, a buffer or a cell that is named.
void check_view_arguments(const ViewArguments& arguments, const RunInfo& run_info, int step);

}  // namespace warpwalk
