// Turns a recorded program's calls into the stages and steps of a timeline.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "app/sources/recordings/program/gpu_agreement.hpp"
#include "gpu/model/run_info.hpp"

namespace warpwalk {

/// Later launches are one step each.
constexpr int most_barrier_steps = 500'000;
/// For all blocks of a launch together.
constexpr std::int64_t most_kept_shared_bytes = 64 << 20;

/// The name of a stage that stands for work which the recording does not hold.
constexpr const char* unrecorded_name = "not recorded";

struct ProgramSteps {
  struct Origin {
    int call;
    /// The stage is the work that changed memory before that launch, and is not in the recording.
    bool is_unrecorded = false;
  };
  struct Error {
    int call;
    Finding finding;
  };

  std::shared_ptr<Timeline> timeline = std::make_shared<Timeline>();
  std::vector<Origin> origins;  ///< By stage.
  Costs costs;
  ProgramInfo program;
  std::vector<Error> errors;
  std::vector<std::string> notes;
  std::map<int, int> lab_allocations;  ///< By the id of each content of an own lab's buffers.

  /// What is shown after some stages is memory as the next stage finds it.
  Moment moment_shown(int stages_done) const;
};

ProgramSteps find_steps(const ProgramRecording& recording, const ProgramBuffers& buffers,
                        const GpuSurvey& survey, Progress& progress);

/// Joins those with the same kind, lines and message, and sorts them by step.
std::vector<Finding> with_repeats_grouped(const std::vector<Finding>& findings);

}  // namespace warpwalk
