// Joins what a source knows of a launch with a GPU's figures.
#include "app/sources/launch_on_gpu.hpp"

#include <algorithm>

#include "gpu/analysis/gpu_models.hpp"
#include "gpu/ptx/interpreter.hpp"

namespace warpwalk {

bool is_valid_launch(const Stage& stage) {
  return stage.is_kernel() && stage.refusal.empty() && stage.grid.count() > 0 &&
         stage.block.count() > 0 && stage.block.count() <= ptx::most_block_threads;
}

int launch_near(const Timeline& timeline, int step) {
  const auto count = static_cast<int>(timeline.stages.size());
  const int own = std::max(timeline.stage_index(step), 0);
  for (int stage = own; stage < count; ++stage) {
    if (is_valid_launch(timeline.stages[stage])) return stage;
  }
  int stage = std::min(own, count) - 1;
  while (stage >= 0 && !is_valid_launch(timeline.stages[stage])) --stage;
  return stage;
}

const Gpu& chosen_gpu(const std::string& model, const Device& device, const RunInfo& run) {
  if (!model.empty()) return gpu_model_named(model);
  if (device.backend() == Backend::cuda) return cuda_gpu();
  const auto recorded = std::ranges::find(gpu_models(), run.ran_on.value_or(""), &Gpu::name);
  return recorded != gpu_models().end() ? *recorded : gpu_model_named("h100");
}

std::optional<KernelUsage> reported_usage(const LaunchResources& resources, const Gpu& gpu) {
  if (!resources.reported || resources.reported->capability != gpu.capability) return std::nullopt;
  return resources.reported;
}

BlockNeeds needs_of(const Stage& stage, const LaunchResources& resources,
                    const std::optional<KernelUsage>& usage) {
  const std::optional<KernelUsage>& any = usage ? usage : resources.reported;
  const int fixed = any ? any->static_shared_bytes : resources.static_shared_bytes.value_or(0);
  // A damaged recording may claim any size.
  constexpr int most_bytes = 1 << 28;
  return {
      static_cast<int>(stage.block.count()), usage ? std::optional(usage->registers) : std::nullopt,
      std::clamp(fixed, 0, most_bytes) + std::clamp(resources.dynamic_shared_bytes, 0, most_bytes)};
}

}  // namespace warpwalk
