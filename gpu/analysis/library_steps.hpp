// Follows values through a library's scan or stable sort, whose result is defined by its input.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu/analysis/observed.hpp"

namespace warpwalk {

/// What a library step has to do with some bytes.
struct LibraryCrossing {
  RangeSet bytes;     ///< Those on the other side of the step.
  RangeSet deciders;  ///< Going back through a sort: the keys.
  std::vector<Write> writes;
  bool is_cut_short = false;  ///< `writes` is incomplete, though `bytes` is not.
};

bool is_known_library_step(const Stage& stage);

/// From bytes after the step to those before it. The writes list at most `most_reads` sources.
LibraryCrossing cross_library_back(RunSource& source, const Stage& stage, const RangeSet& wanted,
                                   std::int64_t most_reads);
/// From bytes before the step to those after it.
LibraryCrossing cross_library_forward(RunSource& source, const Stage& stage,
                                      const RangeSet& derived, std::int64_t most_reads);

}  // namespace warpwalk
