// A lab, run at given settings on given data: the thing that every command and view looks at.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/analysis/costs.hpp"
#include "gpu/analysis/tracer.hpp"
#include "gpu/model/run_info.hpp"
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
      program;  ///< For a lab of one's own, which without it has only its input.
  std::shared_ptr<const SavedRun> saved;  ///< For a recording.
};

/// The largest size whose buffers fit in `free_bytes`.
int largest_size(const Lab& lab, const Settings& settings, std::size_t free_bytes);

/// The recipe's settings in full. Throws if they are invalid, or its size does not fit.
Settings check_config(const LabConfig& config, std::size_t free_bytes);

/// Makes the input buffers, with the edits applied. It refers to `config`.
InputSetup prepare_inputs(Device& device, const LabConfig& config);

class RunAnalysis {
 public:
  /// Without a `budget` for checkpoints, one is taken from the memory that is to spare.
  RunAnalysis(Device& device, Progress& progress, const LabConfig& config,
              std::optional<std::size_t> budget = {});

  const RunInfo& run_info() const { return *run_info_; }
  std::shared_ptr<const RunInfo> share_run_info() const { return run_info_; }
  const Timeline& timeline() const { return source_->timeline(); }
  RunSource& source() { return *source_; }
  Tracer& tracer() { return *tracer_; }
  Checker& checker();
  const LabConfig& config() const { return config_; }
  Costs& costs() { return costs_; }

  /// Has the lab's reference judge the final result, once. With none, nothing is wrong.
  const Mismatch& check_result();

 private:
  RunInfo record_run(Device& device, Progress& progress, std::optional<std::size_t> budget);
  RunInfo open_saved(Device& device, Progress& progress);

  LabConfig config_;
  Settings variant_settings_;
  std::optional<RunSource> source_;
  std::optional<Tracer> tracer_;
  std::optional<Checker> checker_;
  std::shared_ptr<const RunInfo> run_info_;
  Costs costs_;
  std::optional<Mismatch> verdict_;
};

}  // namespace warpwalk
