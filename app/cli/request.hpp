// Turns the words of the command line into a device, a run and a step.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "app/cli/meter.hpp"
#include "app/cli/options.hpp"
#include "app/state/viewpoint.hpp"

namespace warpwalk {

struct ChosenDevice {
  std::unique_ptr<Device> device;
  std::string advice;  ///< How to get the GPU path, if it was wanted and is not there.
};

/// Only --device auto falls back.
ChosenDevice choose_device(const Options& options);

/// The window, on the device that `choose` gives, and on the CPU if that is lost.
int show_window(const Options& options, const std::function<ChosenDevice()>& choose);

Viewpoint viewpoint_of(const Options& options);

/// Prints what the user should know of the input to standard error.
void print_notes(const Outline& outline);

/// A run that a command works on with no window, already at `--step`.
struct Errand {
  explicit Errand(const Options& options);

  State state;
  ChosenDevice chosen;
  Meter progress;
  Experiment experiment;
  int step;
};

}  // namespace warpwalk
