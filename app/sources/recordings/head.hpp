// The HEAD chunk of a lab's recording, which describes the whole run.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "app/sources/recordings/recording.hpp"

namespace warpwalk {

nlohmann::json head_of(RunAnalysis& analysis);
void read_head(const nlohmann::json& head, Recording& run);

}  // namespace warpwalk
