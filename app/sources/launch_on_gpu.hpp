// Chooses the GPU that a launch is modelled on, and what its blocks need there.
#pragma once

#include <optional>
#include <string>

#include "gpu/analysis/occupancy.hpp"
#include "gpu/model/launch_usage.hpp"
#include "gpu/model/run_info.hpp"

namespace warpwalk {

/// Whether it is a launch that ran, and so has an occupancy.
bool is_valid_launch(const Stage& stage);

/// The stage of the step's launch, else of the next one, else of the last. -1 if there is none.
int launch_near(const Timeline& timeline, int step);

/// The model of this name. With no name it is the device's own GPU, else the model that the run was
/// recorded on, else an H100.
const Gpu& chosen_gpu(const std::string& model, const Device& device, const RunInfo& run);

/// What the driver said, if that was of a GPU with the same machine code as this one.
std::optional<KernelUsage> reported_usage(const LaunchResources& resources, const Gpu& gpu);

/// `usage` is the driver's or the compiler's, if either is known.
BlockNeeds needs_of(const Stage& stage, const LaunchResources& resources,
                    const std::optional<KernelUsage>& usage);

}  // namespace warpwalk
