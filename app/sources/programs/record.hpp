// Runs a command with the recorder in each of its processes that uses a GPU.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpu/capture/format/calls.hpp"

namespace warpwalk {

struct RecordRequest {
  static constexpr std::uint64_t default_bytes = std::uint64_t{8} << 30;

  std::string path;
  std::vector<std::string> command;
  format::Head head;
  /// The texts of --kernels and --launches.
  std::string kernels;
  std::string launches;
  std::uint64_t most_bytes = default_bytes;
  /// In seconds, after which a command that runs apart is killed. 0 for none.
  double time_limit = 0;
  /// Gets the command's output as it comes, and returns false if nothing reads it any more. With
  /// it, the command shares this program's input and signals; without it, it runs apart.
  std::function<bool(const format::Output&)> pass_output;
};

struct RecordProgress {
  std::int64_t launches = 0;
  std::uint64_t bytes = 0;
};

struct RecordResult {
  int status = 0;  ///< 128 + the signal, if one ended the command.
  RecordProgress total;
  std::vector<std::string> notes;
};

/// `report` is called every 100 ms. If it throws, the command is killed. Throws `Unavailable` if
/// the recorder has not been built, and `BadInput` if the request is not valid.
RecordResult run_recorded(const RecordRequest& request,
                          const std::function<void(const RecordProgress&)>& report);

/// Why programs cannot be recorded on this machine's GPU, and the remedy.
std::optional<std::string> recorder_problem();

}  // namespace warpwalk
