// Turns the words of the command line into a device, a run and a step.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "app/cli/options.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/views/view_arguments.hpp"

namespace warpwalk {

struct ChosenDevice {
  std::unique_ptr<Device> device;
  std::string advice;  ///< How to get the GPU path, if it was wanted and is not there.
};

/// Only --device auto falls back.
ChosenDevice choose_device(const Options& options);

/// The window, on the device that `choose` gives, and on the CPU if that is lost.
int show_window(const Options& options, const std::function<ChosenDevice()>& choose);

ViewArguments view_arguments_of(const Options& options);

/// Prints what the user should know of the input to standard error.
void print_notes(const RunInfo& run_info);

/// A run that a command works on with no window, already at `--step`.
struct HeadlessRun {
  explicit HeadlessRun(const Options& options);

  State state;
  ChosenDevice chosen;
  ProgressBar progress;
  RunAnalysis analysis;
  int step;
};

}  // namespace warpwalk
