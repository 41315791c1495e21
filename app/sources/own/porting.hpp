// Reports what must be changed in a kernel that was pasted from plain CUDA.
#pragma once

#include <string_view>
#include <vector>

#include "app/sources/code/compile_error.hpp"

namespace warpwalk {

/// Pointer parameters, shared declarations and <<<launches>>>, each with what to write instead.
std::vector<Diagnostic> unported_parts(const std::vector<const SourceFile*>& files);

/// A `Rewording` for own labs.
std::string with_porting_advice(std::string_view message, std::string_view line);

}  // namespace warpwalk
