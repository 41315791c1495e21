// Writes a main() for a file that has only kernels.
#pragma once

#include <filesystem>
#include <string>

namespace warpwalk {

/// The text for `main_file`, which includes `kernels_file`, and for each kernel allocates, fills,
/// launches and prints. Throws `BadInput` if the file has no kernel, or has a main().
std::string main_for(const std::filesystem::path& kernels_file,
                     const std::filesystem::path& main_file);

}  // namespace warpwalk
