// The judges of the labs' results. None shares code with the kernels that it judges.
#pragma once

#include <fmt/core.h>

#include "gpu/labs/lab.hpp"
#include "gpu/runtime/value.hpp"

namespace warpwalk {

/// A result's number, for a judge's sentence.
template <class T>
std::string as_found(T number) {
  return sizeof number > 1 && Value(&number, sizeof number).is_unwritten()
             ? "unwritten"
             : fmt::format("{}", number);
}

/// A stable sort of `keys`, with `index`. It is descending if there is a setting `order` to say so.
Discrepancy judge_sort(const Evidence& evidence);
Discrepancy judge_compaction(const Evidence& evidence);
Discrepancy judge_kdtree(const Evidence& evidence);
Discrepancy judge_scan(const Evidence& evidence);
Discrepancy judge_reduction(const Evidence& evidence);
Discrepancy judge_sah(const Evidence& evidence);
Discrepancy judge_grid(const Evidence& evidence);

}  // namespace warpwalk
