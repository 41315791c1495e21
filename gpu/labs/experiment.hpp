// A lab, run at given settings on given data: the thing that every command and view looks at.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/labs/outline.hpp"
#include "gpu/timeline/delegate.hpp"
#include "gpu/trace/costs.hpp"
#include "gpu/trace/tracer.hpp"

namespace warpwalk {

/// A change to one field of one input cell.
struct Edit {
  CellId cell;
  int field = 0;
  double number = 0;

  bool operator==(const Edit&) const = default;
};

struct Recipe {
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
Settings check_recipe(const Recipe& recipe, std::size_t free_bytes);

/// Makes the input buffers, with the edits applied. It refers to `recipe`.
Preparation prepare_inputs(Device& device, const Recipe& recipe);

class Experiment {
 public:
  /// Without a `budget` for checkpoints, one is taken from the memory that is to spare.
  Experiment(Device& device, Progress& progress, const Recipe& recipe,
             std::optional<std::size_t> budget = {});

  const Outline& outline() const { return *outline_; }
  std::shared_ptr<const Outline> share_outline() const { return outline_; }
  const Script& script() const { return timeline_->script(); }
  Timeline& timeline() { return *timeline_; }
  Tracer& tracer() { return *tracer_; }
  Checker& checker();
  const Recipe& recipe() const { return recipe_; }
  Costs& costs() { return costs_; }

  /// Has the lab's reference judge the final result, once. With none, nothing is wrong.
  const Discrepancy& judge();

 private:
  Outline record_run(Device& device, Progress& progress, std::optional<std::size_t> budget);
  Outline open_saved(Device& device, Progress& progress);

  Recipe recipe_;
  Settings variant_settings_;
  std::optional<Timeline> timeline_;
  std::optional<Tracer> tracer_;
  std::optional<Checker> checker_;
  std::shared_ptr<const Outline> outline_;
  Costs costs_;
  std::optional<Discrepancy> verdict_;
};

}  // namespace warpwalk
