// The reference checks of the labs' results. None shares code with the kernels that it checks.
#pragma once

#include <fmt/core.h>

#include "gpu/labs/lab.hpp"
#include "gpu/model/value.hpp"

namespace warpwalk {

/// Checks a stable sort of `keys` with `index`. The setting `order`, if any, gives the direction.
Mismatch check_sort(const RunBuffers& run);
Mismatch check_compaction(const RunBuffers& run);
Mismatch check_kdtree(const RunBuffers& run);
Mismatch check_scan(const RunBuffers& run);
Mismatch check_reduction(const RunBuffers& run);
Mismatch check_product(const RunBuffers& run);
Mismatch check_sah(const RunBuffers& run);
Mismatch check_grid(const RunBuffers& run);

}  // namespace warpwalk
