// The lab that a user's file declares in its `// warpwalk:` comments. This compiles nothing.
#pragma once

#include <filesystem>

#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// An own lab's recording holds what every launch wrote, so it has a lower limit.
constexpr int most_own_size = 1 << 20;

/// Whether the code defines `start(Run&)`, or includes the header for that. Any other is a program.
bool is_own_lab(const std::vector<const SourceFile*>& files);

/// Reads the file. The same text always gives the same `Lab` object. Throws `CompileError`.
const Lab& own_lab(const std::filesystem::path& path);

/// The built-in labs that have an exercise.
std::vector<std::string> exercise_names();
/// Throws `BadInput`, listing the exercises, unless `name` is one of them.
void check_exercise_name(std::string_view name);

}  // namespace warpwalk
