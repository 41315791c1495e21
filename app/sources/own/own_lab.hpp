// The lab that a user's file declares in its `// warpwalk:` comments. Nothing is compiled for it.
#pragma once

#include <filesystem>

#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// Every launch's buffers go to another process and back, so these runs are smaller.
constexpr int most_own_size = 1 << 20;

/// The file as it is now. While its text stays the same, so does the lab. Throws `CompileError`.
const Lab& own_lab(const std::filesystem::path& path);

/// The built-in labs that have an exercise.
std::vector<std::string> exercise_names();
/// Throws `BadInput`, listing them, unless it is one of those.
void check_exercise_name(std::string_view name);

}  // namespace warpwalk
