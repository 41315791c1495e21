// Exports a range of steps, in the format that the file name's extension selects.
#pragma once

#include <string>

#include "app/views/offscreen.hpp"

namespace warpwalk {

/// Throws `BadInput` unless the extension is a supported format.
void check_export_name(const std::string& path);
/// Whether the name asks for more than one step: a movie, a web page, a PDF, or a file for each.
bool holds_several_steps(const std::string& path);

/// `state` must be open on `screen`.
void export_steps(Offscreen& screen, State& state, const RunInfo& run_info, int first, int last,
                  const std::string& path, Progress& progress);

}  // namespace warpwalk
