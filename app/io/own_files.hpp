// Finds the libraries that Warpwalk puts into other programs.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace warpwalk {

/// Beside the program in a build, or in the library folder of an installed copy.
std::optional<std::filesystem::path> find_own_library(std::string_view name);

}  // namespace warpwalk
