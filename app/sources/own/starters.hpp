// The files that a user starts from.
#pragma once

#include <filesystem>
#include <string>

#include "gpu/labs/catalogue.hpp"
#include "gpu/model/run_info.hpp"

namespace warpwalk {

/// A small lab that works, or else the skeleton of an exercise. Throws `BadInput` if there is none.
std::string starter_text(const std::string& exercise);

/// A built-in variant as a single file for the user to edit, including the run's fault if any.
std::string copy_of_variant(const RunInfo& run_info, const Fault* fault);

/// Throws `BadInput` unless the name ends in .cu and the file does not exist.
void write_own_file(const std::filesystem::path& path, std::string_view text);

/// Starts the user's editor, which outlives the program. Returns false if none is known.
bool open_in_editor(const std::filesystem::path& path);

}  // namespace warpwalk
