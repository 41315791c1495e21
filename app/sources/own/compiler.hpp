// Builds an own lab as a program whose main() is Warpwalk's.
#pragma once

#include "app/sources/programs/build.hpp"
#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// Whether the file includes untraced.cuh, as a tuned variant does, and so runs only on a GPU.
bool is_untraced(const Lab& lab);

/// `capability` is that of the GPU to build for, or 0 for the interpreter. Throws as
/// `build_program` does.
Executable build_lab(const Lab& lab, CompilerChoice compiler, int capability, Progress& progress);

/// As `report_usage`, for the build that runs on a GPU.
std::string report_lab_usage(const Lab& lab, int capability, Progress& progress);

}  // namespace warpwalk
