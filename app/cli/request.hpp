// Turns the words of the command line into a device, a run and a step.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "app/cli/options.hpp"
#include "app/state/spec.hpp"
#include "app/state/state.hpp"

namespace warpwalk {

struct ChosenDevice {
  std::unique_ptr<Device> device;
  std::string advice;  ///< How to get the GPU path, if it was wanted and is not there.
};

/// `name` is auto, cuda or cpu. Only auto falls back.
ChosenDevice choose_device(std::string_view name);

/// Throws `BadInput` for an unknown lab or a wrong setting.
Spec spec_of(const Options& options);

/// The state in which the window, or a rendered picture, starts.
State state_of(const Options& options);

/// A number, or `Playback::end` for "end".
int parse_step(std::string_view text);
/// As `parse_step`, within a run of `steps` steps.
int step_within(std::string_view text, int steps);

/// "keys:3"
NamedCell parse_cell(std::string_view text);
/// Throws `BadInput` unless the cell exists at `step`.
CellId require_cell(const Script& script, int step, const NamedCell& cell);

/// Prints what the user should know of the input to standard error.
void print_notes(const Outline& outline);

/// A run that a command works on with no window, already at `--step`.
struct Errand {
  explicit Errand(const Options& options);

  Spec spec;
  ChosenDevice chosen;
  Progress progress;
  Experiment experiment;
  int step;
};

}  // namespace warpwalk
