// Where a broken run first differs from the correct one on the same input.
#pragma once

#include <optional>
#include <string>

#include "gpu/labs/experiment.hpp"

namespace warpwalk {

struct Departure {
  int step;  ///< Of the broken run.
  CellId cell;
  std::string how;  ///< "keys[3] is 5 instead of 7"
};

/// Nothing for a run with no fault, or if the correct one does not fit in memory beside it.
std::optional<Departure> find_departure(Experiment& broken);

}  // namespace warpwalk
