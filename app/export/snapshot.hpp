// Copies of the user's files as the window read them. An export runs in another process, which
// reads these copies, because the files themselves may have changed.
#pragma once

#include <filesystem>

#include "app/lessons/lesson.hpp"

namespace warpwalk {

/// A folder that holds each copy under the full path of its original.
class Snapshot {
 public:
  /// With an empty `folder`, there are no copies to read.
  explicit Snapshot(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Copies the input, the user's code or the recording of a run. A program is not run again: its
  /// recording takes its place.
  void add_run(const RunInfo& run, Progress& progress, bool is_second = false) const;
  void add_lesson(const Lesson& lesson) const;

  /// Replaces the name of each file that has a copy.
  ViewArguments redirect(ViewArguments arguments) const;
  /// Like `open_lesson`, with the copies in place of the lesson and of the files that it names.
  Lesson lesson(const std::string& name) const;

 private:
  /// Empty if that run is not of a program's code.
  std::string recording_of_program(bool is_second) const;
  std::filesystem::path program_folder(bool is_second) const;
  std::filesystem::path copy_of(const std::filesystem::path& original) const;
  bool has(const std::filesystem::path& original) const;
  /// Like `copy_of`, and also creates the parent folders.
  std::filesystem::path prepare(const std::filesystem::path& original) const;

  std::filesystem::path folder_;
};

}  // namespace warpwalk
