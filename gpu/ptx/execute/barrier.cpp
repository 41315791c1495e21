// A block's numbered barriers. Threads that have exited count as having arrived.
#include <algorithm>
#include <limits>

#include "gpu/ptx/execute/machine.hpp"

namespace warpwalk::ptx {
namespace {

BarrierMode mode_of(const Executed& arrival) {
  return static_cast<BarrierMode>(arrival.instruction->mode);
}

/// A thread count is of whole warps, however few of a warp's lanes are left.
bool is_complete(const Block& block, const Block::Barrier& barrier) {
  int arrived = 0;
  bool is_missing_some = false;
  for (const Warp& warp : block.warps) {
    const bool is_there = (warp.live() & ~barrier.lanes[warp.index]) == 0;
    is_missing_some = is_missing_some || !is_there;
    if (is_there && barrier.lanes[warp.index] != 0) arrived += warp_size;
  }
  return !is_missing_some || (barrier.threads > 0 && arrived >= barrier.threads);
}

void write_reductions(const std::vector<Executed>& arrivals) {
  int threads = 0;
  int yes = 0;
  for (const Executed& arrival : arrivals) {
    if (mode_of(arrival) < BarrierMode::count) continue;
    threads += std::popcount(arrival.lanes);
    yes +=
        std::popcount(arrival.registers.predicate(arrival.instruction->inputs[2]) & arrival.lanes);
  }
  for (const Executed& arrival : arrivals) {
    if (mode_of(arrival) < BarrierMode::count) continue;
    const bool holds = mode_of(arrival) == BarrierMode::all ? yes == threads : yes > 0;
    const int result = mode_of(arrival) == BarrierMode::count ? yes : holds ? 1 : 0;
    for_lanes(arrival.lanes, [&](int lane) {
      arrival.registers.set_bits(arrival.instruction->outputs[0], lane, result);
    });
  }
}

}  // namespace

bool Machine::arrive_at_barrier(Warp& warp, Path& path, const Executed& now) {
  const Instruction& instruction = *now.instruction;
  const int lane = first_lane(now.lanes);
  const auto number = static_cast<int>(now.registers.bits(instruction.inputs[0], lane) %
                                       block_->numbered_barriers.size());
  Block::Barrier& barrier = block_->numbered_barriers[number];
  const Operand count = instruction.inputs[1];
  barrier.threads = count.exists() ? static_cast<int>(now.registers.bits(count, lane)) : 0;
  if ((now.lanes & ~barrier.lanes[warp.index]) != 0) barrier.arrivals.push_back(now);
  barrier.lanes[warp.index] |= now.lanes;
  const bool waits = mode_of(now) != BarrierMode::arrive;
  if (waits) {
    path.state = Path::State::at_barrier;
    warp.paths.push_back(path);
  }
  // The others are tried once every warp has had its turn.
  if (barrier.threads > 0 || !waits) try_barrier(*block_, number);
  return !waits;
}

void Machine::try_barrier(Block& block, int number) {
  Block::Barrier& barrier = block.numbered_barriers[number];
  if (block.is_stopped || !is_complete(block, barrier)) return;
  // Where threads wait at different barriers, the native scheduler names the last one's.
  const Executed& named =
      options_.lane_at_a_time ? barrier.arrivals.back() : barrier.arrivals.front();
  if (block.barrier_places.size() < max_barriers) {
    const bool has_gone_on = mode_of(named) == BarrierMode::arrive;
    block.barrier_places.push_back(has_gone_on ? named.instruction->place
                                               : named.place(first_lane(named.lanes)));
  }
  // A call by other lanes may have moved the rows.
  for (Executed& arrival : barrier.arrivals)
    arrival.registers = block.warps[arrival.warp->index].registers(arrival.frame, kernel_);
  write_reductions(barrier.arrivals);
  if (observer_ != nullptr) observer_->barrier(block, barrier.arrivals);
  for (const Executed& arrival : barrier.arrivals) {
    if (mode_of(arrival) != BarrierMode::arrive)
      block.warps[arrival.warp->index].resume(arrival.lanes);
  }
  barrier.arrivals.clear();
  barrier.lanes = {};
  if (block.barriers < std::numeric_limits<int>::max()) ++block.barriers;
  block.is_stopped = block.barriers == options_.stop_at_barrier;
  ++writes_;
}

}  // namespace warpwalk::ptx
