// What to tell the user when a program needs more than its compiler or the stand-in runtime has.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/sources/code/compile_error.hpp"

namespace warpwalk {

constexpr const char* how_to_get_nvcc =
    "nvcc needs no GPU: install the CUDA Toolkit 12 or 13 without its driver, and put its bin "
    "folder on the PATH. docs/install.md has the commands.";
constexpr const char* changed_in_13 =
    ". CUDA 13 has changed this; --compiler clang takes it as CUDA 12 did.";
constexpr const char* no_clang =
    "A program needs nvcc or clang, and clang++ is not on the PATH: sudo apt install clang.";

bool includes_header(const std::vector<const SourceFile*>& files, std::string_view name);

/// The linker's flags for the toolkit's libraries whose headers the code includes.
std::vector<std::string> toolkit_libraries(const std::vector<const SourceFile*>& files);

/// A compiler's or a linker's message, or a better one if it is about a library.
std::string with_program_advice(std::string_view message, bool on_gpu);

/// Throws `CompileError` at the first include of a header that only nvcc has.
void reject_toolkit_headers(const std::vector<const SourceFile*>& files);

/// The error for code that has no main().
CompileError missing_main(const std::vector<const SourceFile*>& files);

}  // namespace warpwalk
