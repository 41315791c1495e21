// Finds where a run with a fault first differs from the correct one.
#pragma once

#include <optional>
#include <string>

#include "gpu/model/run_source.hpp"

namespace warpwalk {

struct FirstDifference {
  int step;  ///< A cell of the first run.
  CellId cell;
  std::string how;  ///< "keys[3] is 5 instead of 7"
};

/// Returns `nullopt` if the run has no fault, or if both runs do not fit in memory together.
std::optional<FirstDifference> find_difference_from_correct(RunSource& broken);

}  // namespace warpwalk
