// What a built-in lab's run and an own lab's both take from their inputs.
#pragma once

#include "gpu/labs/lab_run.hpp"

namespace warpwalk {

ThreadOrder thread_order_of(const InputSetup& made);

/// Sets the names, the settings, the notes and all that is known of the input.
void describe_inputs(const LabConfig& config, const InputSetup& made, std::size_t free_bytes,
                     RunInfo& info);

}  // namespace warpwalk
