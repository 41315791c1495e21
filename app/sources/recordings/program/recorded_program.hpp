// Opens the recording of a whole program, version 2, as a run.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "gpu/model/run_source.hpp"

namespace warpwalk {

struct ProgramRecording;

/// The annotation of a copy that the host made itself, by writing to memory that kernels can reach.
constexpr const char* host_write_annotation = "host-write";

/// Reads the calls and decodes the kernels; the buffers stay in the file, which is kept open. A
/// file that is cut short or damaged opens up to there. Throws `BadInput` if it has no head.
/// `is_lab` is only for a file that an own lab has just written, whose events are trusted.
std::shared_ptr<const ProgramRecording> open_program_recording(const std::string& path,
                                                               Progress& progress,
                                                               bool is_lab = false);

struct ProgramDisplay {
  std::string name;
  std::map<std::string, std::string> shown_as;  ///< As in `Spec`.
  /// If there is one, it is called last, and may change anything but the timeline.
  std::function<void(RunInfo&)> amend;
  std::function<Mismatch(RunSource&)> check_result;  ///< Empty if there is no reference.
  /// What `ptxas -v` says of the optimized code for a compute capability. Empty with no source
  /// code.
  std::function<std::string(int capability, Progress&)> report_usage;
};

/// Throws `BadInput` if `shown_as` does not suit the buffers.
std::unique_ptr<RunSource> replay_program(std::shared_ptr<const ProgramRecording> recording,
                                          const ProgramDisplay& display, Device& device,
                                          Progress& progress);

}  // namespace warpwalk
