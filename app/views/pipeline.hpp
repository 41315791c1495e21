// What the other views need to know of the pipeline view.
#pragma once

#include "gpu/model/run_info.hpp"

namespace warpwalk {

/// Whether the run is a large one that scatters its values, or computes a new buffer from them.
bool shows_a_pipeline(const RunInfo& run);

}  // namespace warpwalk
