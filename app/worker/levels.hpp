// The levels of a tree that is built breadth first, found from how its buffer of nodes grows.
#pragma once

#include <vector>

#include "gpu/model/run_info.hpp"

namespace warpwalk {

/// The nodes [first, end), which the steps [first_step, last_step] work on.
struct TreeLevel {
  int first = 0;
  int end = 0;
  int first_step = 0;
  int last_step = 0;
  int cut_step = -1;  ///< The step that gives them children; -1 if none does.
};

/// Empty if the run has no nodes. The last level may have no steps.
std::vector<TreeLevel> levels_of(const RunInfo& run_info);

/// The level that a step works on. There must be one.
const TreeLevel& level_at(const std::vector<TreeLevel>& levels, int step);

/// The nearest step after `step` (`direction` 1) or before it (-1) that is shown when a tree is
/// played a level at a time: the input, each cut, each step of a search, and the end.
int next_level_stop(const RunInfo& run_info, int step, int direction);

/// The steps of [first, last] that can write `buffer`.
std::vector<int> steps_writing(const Timeline& timeline, int buffer, int first, int last);

/// The first buffer with this role that `step` can write, or -1.
int written_buffer(const Timeline& timeline, int step, Role role);

}  // namespace warpwalk
