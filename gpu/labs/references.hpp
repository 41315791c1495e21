// The judges of the labs' results. None shares code with the kernels that it judges.
#pragma once

#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// A stable sort of `keys`, with `index`. It is descending if there is a setting `order` to say so.
Discrepancy judge_sort(const Evidence& evidence);
Discrepancy judge_compaction(const Evidence& evidence);
Discrepancy judge_kdtree(const Evidence& evidence);
Discrepancy judge_scan(const Evidence& evidence);
Discrepancy judge_reduction(const Evidence& evidence);
Discrepancy judge_sah(const Evidence& evidence);
Discrepancy judge_grid(const Evidence& evidence);

}  // namespace warpwalk
