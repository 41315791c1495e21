// Searches relative to the program, so that an installed copy can be moved.
#include "app/io/own_files.hpp"

#include "app/io/child.hpp"

namespace warpwalk {

std::optional<std::filesystem::path> find_own_library(std::string_view name) {
  const std::filesystem::path home = std::filesystem::path(own_program()).parent_path();
  for (const std::filesystem::path& folder : {home, home / WARPWALK_INSTALLED_LIBRARIES}) {
    if (std::error_code absent; exists(folder / name, absent))
      return (folder / name).lexically_normal();
  }
  return std::nullopt;
}

}  // namespace warpwalk
