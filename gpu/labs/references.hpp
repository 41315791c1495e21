// The judges of the labs' results. None shares code with the kernels that it judges.
#pragma once

#include <fmt/core.h>

#include "gpu/labs/lab.hpp"
#include "gpu/model/value.hpp"

namespace warpwalk {

/// A result's number, for a judge's sentence.
template <class T>
std::string as_found(T number) {
  return sizeof number > 1 && Value(&number, sizeof number).is_unwritten()
             ? "unwritten"
             : fmt::format("{}", number);
}

/// A stable sort of `keys`, with `index`. It is descending if there is a setting `order` to say so.
Mismatch check_sort(const RunBuffers& run);
Mismatch check_compaction(const RunBuffers& run);
Mismatch check_kdtree(const RunBuffers& run);
Mismatch check_scan(const RunBuffers& run);
Mismatch check_reduction(const RunBuffers& run);
Mismatch check_sah(const RunBuffers& run);
Mismatch check_grid(const RunBuffers& run);

}  // namespace warpwalk
