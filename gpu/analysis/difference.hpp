// Finds where two runs first differ: a buggy run and the correct one, or two recordings.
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

/// Compares steps of the same number and buffers of the same name. Returns `nullopt` if all that
/// the two runs share is equal.
std::optional<FirstDifference> find_difference(RunSource& first, RunSource& second);

/// Returns `nullopt` if the run has no fault, or if both runs do not fit in memory together.
std::optional<FirstDifference> find_difference_from_correct(RunSource& broken);

}  // namespace warpwalk
