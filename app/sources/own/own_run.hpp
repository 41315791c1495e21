// Runs an own lab's program on its input, and opens the recording that it writes.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "app/sources/programs/build.hpp"
#include "gpu/labs/lab_run.hpp"

namespace warpwalk {

struct BuiltLab {
  std::optional<Executable> for_cpu;  ///< A tuned variant has none.
  std::optional<Executable> for_gpu;
};

/// Builds what a run on this device needs, and `built` lacks.
void build_for(const Device& device, const Lab& lab, CompilerChoice compiler, BuiltLab& built,
               Progress& progress);

struct OwnConfig {
  LabConfig lab;
  BuiltLab built;
  double time_limit = ProgramOptions().time_limit;
  bool always_in_lockstep = false;
  int cores = 0;  ///< For the interpreter; 0 for all.
};

/// The time limit has stopped a run, which may only have been slow.
struct OutOfTime : BadInput {
  using BadInput::BadInput;
};

/// Throws `BadInput`, with the line if it is known, if the code crashes or does not end.
std::unique_ptr<RunSource> start_own_lab(Device& device, Progress& progress,
                                         const OwnConfig& config);

}  // namespace warpwalk
