// Turns the messages of a compiler or a linker into errors at the user's lines.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "app/sources/code/compile_error.hpp"

namespace warpwalk {

/// Gives the text to show for a compiler's message about a line of code.
using Rewording = std::function<std::string(std::string_view message, std::string_view line)>;

/// A message about templates can fill a screen.
std::string shortened(std::string_view message);

/// The first errors in the output of GCC, clang, nvcc or a linker.
std::vector<Diagnostic> compiler_diagnostics(std::string_view log,
                                             const std::vector<const SourceFile*>& files,
                                             const Rewording& reword);

/// Throws `CompileError` if the log blames one of `files`, and otherwise `Unavailable`.
[[noreturn]] void throw_build_failure(const std::string& compiler, std::string_view log,
                                      const std::vector<const SourceFile*>& files,
                                      const Rewording& reword);

}  // namespace warpwalk
