// A run as a recording holds it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/analysis/costs.hpp"
#include "gpu/analysis/findings.hpp"
#include "gpu/labs/lab.hpp"

namespace warpwalk {

struct SavedRun {
  Timeline timeline;
  std::shared_ptr<const Archive> archive;
  std::vector<StepText> step_texts;  ///< By step.
  Costs costs;
  std::vector<Finding> errors;  ///< What the program met while it ran.
  std::vector<std::string> notes;

  // A captured program has none of these.
  std::string lab;
  std::string device;  ///< The name of the one that it ran on.
  Settings settings;
  std::optional<Mismatch> verdict;
  std::optional<std::array<double, 3>> origin;
  SpatialOverlays overlays;
};

}  // namespace warpwalk
