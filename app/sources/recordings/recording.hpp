// Opens and writes recordings: the .wwk files of the capture header and of `run --record`.
#pragma once

#include <memory>
#include <string>

#include "app/sources/recordings/archive.hpp"
#include "gpu/analysis/run_analysis.hpp"

namespace warpwalk {

constexpr int most_recorded_steps = 100'000;
constexpr int most_recorded_buffers = 256;

struct Recording {
  RunInfo run_info;
  std::shared_ptr<const FileArchive> archive;
  Mismatch mismatch;  ///< What the reference found, if `run_info.can.reference`.
};

/// Reads the descriptions of the complete steps; their buffers stay in the file. Throws `BadInput`
/// if there is no complete step.
std::shared_ptr<const Recording> open_recording(const std::string& path, Progress& progress);

/// Throws `BadInput` unless the extension is .wwk.
void check_recording_name(const std::string& path);

/// Saves every step of a run, with each launch's time. A program's run has version 2.
void write_recording(RunAnalysis& analysis, const std::string& path);

}  // namespace warpwalk
