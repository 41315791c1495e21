// Reports what must be changed in a kernel that was pasted from plain CUDA.
#pragma once

#include <string_view>
#include <vector>

#include "app/sources/code/compile_error.hpp"

namespace warpwalk {

/// Pointer parameters, shared declarations and <<<launches>>>, each with what to write instead.
std::vector<Diagnostic> unported_parts(const std::vector<const SourceFile*>& files);

/// The errors in a compiler's output, mapped to the lines of `files`, with advice for known ones.
std::vector<Diagnostic> compiler_diagnostics(std::string_view log,
                                             const std::vector<const SourceFile*>& files);

}  // namespace warpwalk
