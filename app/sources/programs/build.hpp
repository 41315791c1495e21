// Builds a program's files into an executable in the cache.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/sources/spec.hpp"

namespace warpwalk {

struct BuildRequest {
  std::filesystem::path main_file;
  ProgramOptions options;
  Settings macros;       ///< The values of the file's settings.
  int capability = 0;    ///< Of the GPU to build for, or 0 for the stand-in runtime.
  std::string lab_unit;  ///< For an own lab: the text to compile in place of `main_file`.
};

struct Executable {
  std::filesystem::path path;
  std::string compiler;  ///< "nvcc" or "clang"
};

/// The main file first, then the other files of code, and the user's headers that they include.
std::vector<const SourceFile*> program_files(const std::filesystem::path& main_file,
                                             const ProgramOptions& options);

/// Compiles only the files whose inputs have changed. Throws `CompileError` for a mistake in the
/// code, and `Unavailable` if there is no compiler or it fails.
Executable build_program(const BuildRequest& request, Progress& progress);

/// What `ptxas -v` says of the kernels, when nvcc optimizes them for `request.capability`. It
/// leaves out a file that does not compile so. Throws `Unavailable` if there is no nvcc.
std::string report_usage(BuildRequest request, Progress& progress);

}  // namespace warpwalk
