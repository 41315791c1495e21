// Runs a lab with given settings and data.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/labs/catalogue.hpp"

namespace warpwalk {

/// A change to one field of one input cell.
struct Edit {
  CellId cell;
  int field = 0;
  double number = 0;

  bool operator==(const Edit&) const = default;
};

/// Shows the input of a large run while the rest of it is recorded.
class InputViewer : public Progress {
 public:
  /// The run is partial, and reports to this viewer. Another thread may use it.
  virtual void show_input(std::unique_ptr<RunSource> input) = 0;
};

struct LabConfig {
  const Lab* lab = nullptr;
  Settings given;
  std::shared_ptr<const Input> input;  ///< Null to generate one.
  std::vector<Edit> edits;
  const Fault* fault = nullptr;  ///< `given` must then name its variant.
  bool follow_size = false;  ///< Settings that are not `given` take their `Setting::suited` value.
  /// Bytes for checkpoints. By default, a fraction of the free memory.
  std::optional<std::size_t> budget;
  unsigned char fill = unwritten_byte;  ///< The byte that new storage holds.
  OtherInputs other_inputs;
  /// As `ExecutionPolicy::defers`. By default, if the run is large and has no fault.
  std::optional<bool> defers;
};

/// The largest size whose buffers fit in `free_bytes`.
int largest_size(const Lab& lab, const Settings& settings, std::size_t free_bytes);

/// Returns all the settings of `config`. Throws if they are invalid, or if the size does not fit.
Settings check_config(const LabConfig& config, std::size_t free_bytes);

/// Creates the input buffers, and applies the edits. The result refers to `config`.
InputSetup prepare_inputs(Device& device, const LabConfig& config);

/// Makes the input, and does the first run.
std::unique_ptr<Replay> start_lab(Device& device, Progress& progress, const LabConfig& config,
                                  InputViewer* viewer = nullptr);

}  // namespace warpwalk
