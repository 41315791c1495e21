// A lab, run at given settings on given data.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/labs/catalogue.hpp"
#include "gpu/replay/delegate.hpp"

namespace warpwalk {

/// A change to one field of one input cell.
struct Edit {
  CellId cell;
  int field = 0;
  double number = 0;

  bool operator==(const Edit&) const = default;
};

struct LabConfig {
  const Lab* lab = nullptr;
  Settings given;
  std::shared_ptr<const Input> input;  ///< Null to generate one.
  std::vector<Edit> edits;
  const Fault* fault = nullptr;  ///< `given` must then name its variant.
  std::shared_ptr<Program>
      program;               ///< For a lab of one's own, which without it has only its input.
  bool follow_size = false;  ///< Settings that are not `given` take their `Setting::suited` value.
                             /// For checkpoints. Without it, a share of the free memory is taken.
  std::optional<std::size_t> budget;
};

/// The largest size whose buffers fit in `free_bytes`.
int largest_size(const Lab& lab, const Settings& settings, std::size_t free_bytes);

/// The recipe's settings in full. Throws if they are invalid, or its size does not fit.
Settings check_config(const LabConfig& config, std::size_t free_bytes);

/// Makes the input buffers, with the edits applied. It refers to `config`.
InputSetup prepare_inputs(Device& device, const LabConfig& config);

/// Makes the input, and does the first run.
std::unique_ptr<Replay> start_lab(Device& device, Progress& progress, const LabConfig& config);

}  // namespace warpwalk
