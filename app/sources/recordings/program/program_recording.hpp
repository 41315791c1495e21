// A recording of version 2, read and validated: a program's calls, code and source files.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "app/sources/recordings/program/program_code.hpp"
#include "app/sources/recordings/program/stored_bytes.hpp"
#include "gpu/capture/format/lab_events.hpp"
#include "gpu/model/source_file.hpp"

namespace warpwalk {

constexpr int most_recorded_calls = 1 << 20;

/// From the first byte of a transfer's first row to the last byte of its last.
inline std::uint64_t span_bytes(const format::Transfer& transfer, const format::Range& range,
                                std::uint64_t pitch) {
  return transfer.rows == 0 ? 0 : (transfer.rows - 1) * pitch + range.size;
}

/// A word of a launch's arguments that points into an allocation.
struct GivenPointer {
  int argument_offset;
  int allocation;
  std::uint64_t offset;
};

struct LaunchFacts {
  const RecordedKernel* code = nullptr;
  std::vector<GivenPointer> pointers;
  std::vector<int> needed;  ///< The live allocations whose bytes the interpreter must have; sorted.
  std::uint64_t needed_bytes = 0;
};

/// It never changes once it is open. Every number in a call refers to something that exists.
struct ProgramRecording {
  explicit ProgramRecording(const std::string& file_path) : path(file_path), file(file_path) {}

  std::string path;
  ChunkFile file;
  StoredBytes bytes{file};
  ProgramCode code{file};
  format::Head head;
  std::deque<format::Call> calls;
  std::vector<const format::Allocate*> allocations;
  std::map<int, LaunchFacts> launches;  ///< By call.
  std::vector<SourceFile> files;        ///< The main one is the first.
  std::deque<std::string> texts;        ///< What `files` point into.
  /// What an own lab's `Run` did, each with the number of calls before it.
  std::vector<std::pair<int, format::LabEvent>> lab_events;
  /// A sentence for each thing that it lacks.
  std::vector<std::string> gaps;

  bool ran_on_gpu() const { return head.device == "cuda"; }
  bool is_lab() const { return !lab_events.empty(); }
  int call_count() const { return static_cast<int>(calls.size()); }
  const format::Launch& launch(int call) const { return std::get<format::Launch>(calls[call]); }
};

/// Each process's allocations as they are before a call, with no bytes. Going forwards is cheap.
class AllocationTracker {
 public:
  explicit AllocationTracker(const ProgramRecording& recording) : recording_(recording) {}

  ptx::AddressSpace& before(int call, int process);

 private:
  const ProgramRecording& recording_;
  std::map<int, ptx::AddressSpace> spaces_;
  int next_call_ = 0;
  int next_allocation_ = 0;
};

}  // namespace warpwalk
