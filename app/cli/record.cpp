// warpwalk record: runs a command, and records what it does on the GPU.
#include "app/sources/programs/record.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "app/cli/options.hpp"
#include "app/io/overwrite.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk {
namespace {

std::string describe_progress(const RecordProgress& progress) {
  return fmt::format("{}, {}", counted(progress.launches, "launch", "launches"),
                     format_bytes(progress.bytes));
}

/// Keeps a line of progress below the command's output, and never inside one of its lines.
class RecordingStatus {
 public:
  explicit RecordingStatus(bool asked) : is_shown_(asked || isatty(STDERR_FILENO) != 0) {}

  void show(const RecordProgress& progress) {
    const std::string text = "Recording: " + describe_progress(progress);
    // With no launch yet, the command may be asking for input.
    if (!is_shown_ || !is_at_line_start_ || progress.launches == 0 || text == shown_) return;
    clear();
    std::fputs((shown_ = text).c_str(), stderr);
  }

  bool pass(const format::Output& output) {
    clear();
    is_at_line_start_ = output.text.ends_with('\n');
    std::FILE* const stream = output.is_error ? stderr : stdout;
    return std::fwrite(output.text.data(), output.text.size(), 1, stream) == 1 &&
           std::fflush(stream) == 0;
  }

  void clear() {
    if (!shown_.empty()) fmt::print(stderr, "\r{:{}}\r", "", std::exchange(shown_, {}).size());
  }

 private:
  bool is_shown_;
  bool is_at_line_start_ = true;
  std::string shown_;
};

std::uint64_t size_limit_of(const Options& options) {
  if (!options.size) return RecordRequest::default_bytes;
  const double bytes = parse_count(*options.size).value_or(0);
  if (!(bytes >= 1 && bytes < 0x1p62))
    throw BadInput(fmt::format("--max-size {} is not a size. Write 500M or 20G.", *options.size));
  return static_cast<std::uint64_t>(bytes);
}

}  // namespace

int record_command(const Options& options) {
  const std::vector<std::string>& command = options.arguments;
  if (command.empty())
    throw BadInput(
        "There is no command to record. Write it after --: warpwalk record -o run.wwk "
        "-- ./app its arguments");
  if (!options.output.ends_with(".wwk"))
    throw BadInput(
        fmt::format("A recording’s name ends in .wwk, and {} does not.", options.output));
  check_no_input_is_overwritten(command, {options.output});
  RecordingStatus status(options.progress);
  const RecordResult result = run_recorded(
      {.path = options.output,
       .command = command,
       .head = {command[0], {command.begin() + 1, command.end()}, "cuda"},
       .kernels = options.kernel_pattern,
       .launches = options.launches,
       .most_bytes = size_limit_of(options),
       .pass_output = [&](const format::Output& output) { return status.pass(output); }},
      [&](const RecordProgress& progress) { status.show(progress); });
  status.clear();

  fmt::print(stderr, "warpwalk: {} holds {}.\n", options.output, describe_progress(result.total));
  for (const std::string& note : result.notes) fmt::print(stderr, "warpwalk: {}\n", note);
  if (result.total.launches == 0 && result.notes.empty()) {
    const bool selects = !options.kernel_pattern.empty() || !options.launches.empty();
    fmt::print(stderr, "warpwalk: {}\n",
               selects ? "No launch matched --kernels and --launches."
                       : "The command launched no kernel on an NVIDIA GPU. With no GPU, open its "
                         "source instead: warpwalk FILE.cu");
  }
  if (result.status != 0)
    fmt::print(stderr, "warpwalk: The command ended with status {}.\n", result.status);
  return result.status == 0 ? 0 : 1;
}

}  // namespace warpwalk
