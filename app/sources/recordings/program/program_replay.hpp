// All that is worked out from a program's recording when it opens. It never changes afterwards.
#pragma once

#include <memory>

#include "app/sources/recordings/program/program_steps.hpp"
#include "gpu/ptx/buffer_map.hpp"

namespace warpwalk {

struct ProgramReplay {
  std::shared_ptr<const ProgramRecording> recording;
  ProgramBuffers buffers;
  GpuSurvey survey;
  ProgramSteps steps;

  const Timeline& timeline() const { return *steps.timeline; }
  /// Where a buffer that exists then has its bytes. A lab's buffers move.
  ProgramBuffers::Home home(int buffer, int stages_done) const;
  /// The buffers that a stage can access, by address.
  ptx::BufferMap buffer_map(int stage) const;
};

/// A caption states only what the recording holds.
StepText describe_program_step(const ProgramReplay& replay, const RunInfo& run, int step);

/// Tells the checker every call, in order, and interprets each launch under it.
Findings check_program(const ProgramReplay& replay, const RunInfo& run, LaunchLoader& loader,
                       Progress& progress);

}  // namespace warpwalk
