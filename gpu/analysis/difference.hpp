// Where one run first differs from another: a broken one from the correct one, or two recordings.
#pragma once

#include <optional>
#include <string>

#include "gpu/model/run_source.hpp"

namespace warpwalk {

struct FirstDifference {
  int step;  ///< Of the first run.
  CellId cell;
  std::string how;  ///< "keys[3] is 5 instead of 7"
};

/// Compares step with step, and buffers by their names. Nothing if they agree as far as both go.
std::optional<FirstDifference> find_difference(RunSource& first, RunSource& second);

/// Nothing for a run with no fault, or if the correct one does not fit in memory beside it.
std::optional<FirstDifference> find_difference_from_correct(RunSource& broken);

}  // namespace warpwalk
