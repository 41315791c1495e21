// The buffers and steps of an own lab, whose `Run` says more than a program's calls do.
#pragma once

#include "app/sources/recordings/program/program_replay.hpp"

namespace warpwalk {

/// Adds the buffers that `Run` declared, before any other. It does nothing for a program.
void declare_lab_buffers(const ProgramRecording& recording, ProgramBuffers& buffers);

/// `of_calls` are the steps that the recording would have as a program's.
ProgramSteps lab_steps(const ProgramRecording& recording, const ProgramBuffers& buffers,
                       const ProgramSteps& of_calls);

/// Every buffer that exists at the stage.
ptx::BufferMap lab_buffer_map(const ProgramReplay& replay, int stage);

}  // namespace warpwalk
