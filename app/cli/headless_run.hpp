// Turns command-line options into a device, a run and a step.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "app/cli/options.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/views/view_arguments.hpp"
#include "gpu/model/warp_lines.hpp"

namespace warpwalk {

struct ChosenDevice {
  std::unique_ptr<Device> device;
  std::string advice;  ///< How to enable the GPU, if it was wanted and is unavailable.
};

/// Only --device auto falls back.
ChosenDevice choose_device(const Options& options);

/// Runs the window on the device that `choose` returns, and on the CPU if that device is lost.
int show_window(const Options& options, const std::function<ChosenDevice()>& choose);

ViewArguments view_arguments_of(const Options& options);

/// Prints the notes about the input, and the code's own output, to standard error.
void print_notes(const RunInfo& run_info);

/// A recording may come from anyone, and a terminal would execute its escape sequences.
std::string printable(std::string text);

/// What `--thread` and `--line` choose.
struct ChosenLines {
  std::shared_ptr<const WarpLines> lines;
  RowRange done;  ///< The step's rows up to `--line`, or all of them.
  int lane;
};

/// A run for a command with no window. It starts at `--step`.
struct HeadlessRun {
  explicit HeadlessRun(const Options& options);

  /// Throws `BadInput` if the step has no lines, or not that thread or line.
  ChosenLines chosen_lines();

  State state;
  ChosenDevice chosen;
  ProgressBar progress;
  RunAnalysis analysis;
  int step;
  Position position;  ///< With a line if `--line` is given.
};

}  // namespace warpwalk
