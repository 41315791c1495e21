// Gets a kernel's registers and static shared memory from the CUDA Toolkit's ptxas.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpu/base/progress.hpp"
#include "gpu/model/launch_usage.hpp"

namespace warpwalk {

/// `report` is what `ptxas -v` printed, and `kernel` is mangled.
std::optional<KernelUsage> usage_in_report(std::string_view report, const std::string& kernel,
                                           int capability);

/// Compiles one kernel, or takes the answer from the build cache. `nullopt` if there is no ptxas,
/// or it cannot compile this PTX for that capability.
std::optional<KernelUsage> usage_of_ptx(std::string_view ptx, const std::string& kernel,
                                        int capability, Progress& progress);

/// The same, for the optimized form of a launch's kernel, whatever its source.
std::optional<KernelUsage> compile_for_usage(const LaunchResources& resources, int capability,
                                             Progress& progress);

}  // namespace warpwalk
