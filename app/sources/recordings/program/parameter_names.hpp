// Reads a kernel's parameter names from its source text, where debug information lacks them.
#pragma once

#include <string>
#include <vector>

#include "app/sources/recordings/program/program_recording.hpp"

namespace warpwalk {

/// In the order of the launch's arguments. Empty unless one function of CUDA C++ or Triton in the
/// recording's files has the kernel's name, and as many parameters as the launch has arguments.
std::vector<std::string> parameter_names(const ProgramRecording& recording,
                                         const format::Launch& launch, const std::string& kernel);

}  // namespace warpwalk
