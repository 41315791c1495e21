// Finds each kernel's registers once, and reports what limits its launches.
#include "app/cli/run_occupancy.hpp"

#include <fmt/core.h>

#include <set>

#include "app/sources/code/ptxas.hpp"
#include "app/sources/launch_on_gpu.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {

RunOccupancy::RunOccupancy(HeadlessRun& run, bool as_json) : timeline_(run.analysis.timeline()) {
  const Device& device = *run.chosen.device;
  if (run.state.gpu.empty() && (!as_json || device.backend() != Backend::cuda)) return;
  gpu_ = &chosen_gpu(run.state.gpu, device, run.analysis.run_info());
  std::map<std::string, std::optional<KernelUsage>> compiled;
  for (int stage = 0; stage < std::ssize(timeline_.stages); ++stage) {
    if (!is_valid_launch(timeline_.stages[stage])) continue;
    const LaunchResources resources = run.analysis.source().resources(stage);
    std::optional<KernelUsage> usage = reported_usage(resources, *gpu_);
    if (!usage) {
      const auto [entry, is_new] = compiled.try_emplace(resources.kernel);
      if (is_new) entry->second = compile_for_usage(resources, gpu_->capability, run.progress);
      usage = entry->second;
    }
    launches_[stage] = needs_of(timeline_.stages[stage], resources, usage);
  }
}

void RunOccupancy::add_to(Json& report) const {
  if (gpu_ == nullptr) return;
  report["gpu"] = gpu_->model.empty() ? gpu_->name : gpu_->model;
  for (const auto& [stage, needs] : launches_) {
    const Occupancy occupancy = occupancy_of(*gpu_, needs);
    Json& step = report["timeline"][timeline_.stages[stage].last_step() - 1];
    step["occupancy"] = occupancy.share();
    step["blocks_per_sm"] = occupancy.blocks;
    step["limited_by"] = resource_name(occupancy.limit());
    step["shared_bytes"] = needs.shared_bytes;
    step["registers"] = needs.registers ? Json(*needs.registers) : Json();
    if (needs.registers) continue;
    const std::optional<int> limiting = limiting_registers(*gpu_, needs);
    step["limiting_registers"] = limiting ? Json(*limiting) : Json();
  }
}

void RunOccupancy::print() const {
  if (launches_.empty()) return;
  fmt::print("Occupancy on the {}, from its published limits:\n", gpu_->title);
  std::set<std::string> printed;
  for (const auto& [stage, needs] : launches_) {
    const Occupancy occupancy = occupancy_of(*gpu_, needs);
    const std::optional<int> limiting = limiting_registers(*gpu_, needs);
    const std::string registers =
        needs.registers ? counted(*needs.registers, "register") + " a thread"
        : limiting      ? fmt::format("registers unknown: {} or more would lower it", *limiting)
                        : "registers unknown, but they cannot lower it";
    const std::string line = fmt::format(
        "  {}: {:.3g}%, {} of {} in an SM, limited by {} ({})", timeline_.stages[stage].name,
        100 * occupancy.share(), counted(occupancy.blocks, "block"),
        counted(needs.threads, "thread"), resource_name(occupancy.limit()), registers);
    if (printed.insert(line).second) fmt::print("{}\n", printable(line));
  }
}

}  // namespace warpwalk
