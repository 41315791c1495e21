// Sorts a launch's results by thread, and finds an order for its blocks.
#include "gpu/replay/recorded_execution.hpp"

#include <algorithm>
#include <numeric>

#include "gpu/ptx/recorded_result.hpp"

namespace warpwalk {

/// A block that saw what another published last has its own last result later, so the blocks take
/// their turns in the order of their last results.
std::shared_ptr<const ptx::RecordedExecution> execution_of(
    const NativeCall& call, const std::vector<Supervisor::Result>& results) {
  ptx::RecordedExecution execution;
  std::vector<std::size_t> ends(call.grid.count());
  for (std::size_t index = 0; index < results.size(); ++index) {
    execution.results[results[index].thread].push_back(results[index].bits);
    ends[results[index].thread / call.block.count()] = index + 1;
  }
  execution.blocks.resize(ends.size());
  std::iota(execution.blocks.begin(), execution.blocks.end(), 0);
  std::ranges::stable_sort(execution.blocks, {}, [&](std::int64_t block) { return ends[block]; });
  return std::make_shared<ptx::RecordedExecution>(std::move(execution));
}

void ResultLog::access(const ptx::Executed& done, const ptx::MemoryAccess& access) {
  if (!ptx::has_recorded_result(*done.instruction)) return;
  const ptx::BlockState& block = *done.warp->block;
  ptx::for_lanes(access.global & ~access.outside, [&](int lane) {
    results.push_back({block.index * block.threads + done.warp->index * warp_size + lane,
                       done.registers.bits(done.instruction->outputs[0], lane)});
  });
}

}  // namespace warpwalk
