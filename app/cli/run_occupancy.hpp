// The occupancy of a run's launches, for warpwalk run.
#pragma once

#include <map>

#include "app/cli/headless_run.hpp"
#include "app/cli/json.hpp"
#include "gpu/analysis/occupancy.hpp"

namespace warpwalk {

class RunOccupancy {
 public:
  /// It is empty unless the run has `--gpu`, or `as_json` is true and it has a GPU.
  RunOccupancy(HeadlessRun& run, bool as_json);

  /// Adds to the steps of its timeline.
  void add_to(Json& report) const;
  /// A line for each kernel and block size.
  void print() const;

 private:
  const Timeline& timeline_;
  const Gpu* gpu_ = nullptr;
  std::map<int, BlockNeeds> launches_;  ///< By stage.
};

}  // namespace warpwalk
