// The built-in labs, with the compiled code and the source text of their variants.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "gpu/labs/fault.hpp"

namespace warpwalk {

const std::vector<Lab>& all_labs();

/// Throws `BadInput`, listing the labs, if none has this name.
const Lab& find_lab(std::string_view name);

/// `variant` may be the name of a fault. Throws `Unavailable` for a tuned variant on the CPU.
Code variant_code(Backend backend, std::string_view lab, std::string_view variant);

/// The result refers to `path`, which must be NUL-terminated, and to `text`. A `marked` text has
/// "+|" or "-|" before each line that a fault changes.
SourceFile read_source(std::string_view path, std::string_view text, bool marked = false);

/// The built-in file at `path`, patched by `fault` unless that is null. Null if there is no such
/// file.
const SourceFile* find_source(const std::filesystem::path& path, const Fault* fault);

/// The variant's file and then the headers that it includes, patched by `fault` unless that is
/// null.
std::vector<const SourceFile*> variant_files(std::string_view lab, std::string_view variant,
                                             const Fault* fault = nullptr);

}  // namespace warpwalk
