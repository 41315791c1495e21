// What the head of a lab's recording says of the whole run.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "gpu/labs/lab_run.hpp"

namespace warpwalk {

nlohmann::json head_of(RunAnalysis& analysis);
void read_head(const nlohmann::json& head, SavedRun& run);

}  // namespace warpwalk
