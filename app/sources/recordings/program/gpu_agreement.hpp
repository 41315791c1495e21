// Compares what the interpreter makes of a launch with what the GPU made, and finds its barriers.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/sources/recordings/program/launch_loader.hpp"
#include "app/sources/recordings/program/program_buffers.hpp"

namespace warpwalk {

/// A sentence on a fault of the interpreter in a launch that the GPU finished.
std::string fault_that_gpu_lacks(const ptx::Fault& fault);

/// A sentence on how the loader's memory, after the interpreter gave `result`, differs from the
/// GPU's. Empty if it does not. Unless `is_whole`, only cells that the interpreter changed count.
std::string difference_from_gpu(const ProgramRecording& recording, const ProgramBuffers& buffers,
                                const LaunchLoader& loader, int call,
                                const ptx::LaunchResult& result, bool is_whole, Progress& progress);

/// What a short interpretation of a GPU's launches showed.
struct GpuSurvey {
  std::map<int, std::vector<Place>> barriers;  ///< By call.
  std::map<int, std::string> differences;      ///< By call.
  int unknown_barriers = 0;  ///< The launches whose barriers were not all found within the limits.
};

/// Interprets each small launch, and the first block of a large one. Its limits are counts and not
/// times, so the steps are the same on every machine.
GpuSurvey survey_gpu_launches(const ProgramRecording& recording, const ProgramBuffers& buffers,
                              LaunchLoader& loader, Progress& progress);

}  // namespace warpwalk
