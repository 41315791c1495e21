// Runs a block's threads one at a time, in the order in which the native scheduler takes them.
#include <algorithm>
#include <numeric>

#include "gpu/ptx/execute/machine.hpp"

namespace warpwalk::ptx {
namespace {

std::vector<Path>::iterator path_of(Warp& warp, int lane) {
  return std::ranges::find(warp.paths, lane_bit(lane), &Path::lanes);
}

void queue_if_ready(Block& block, int thread) {
  Warp& warp = block.warps[thread / warp_size];
  const auto path = path_of(warp, thread % warp_size);
  if (path != warp.paths.end() && path->state == Path::State::ready) block.queue.push_back(thread);
}

}  // namespace

void Machine::choose_order(Block& block) const {
  const ThreadOrder& order = options_.order;
  block.order.resize(options_.lane_at_a_time ? block.threads : block.warps.size());
  block.queue.clear();
  if (order.kind == ThreadOrder::Kind::shuffled) {
    return shuffle_order(order, static_cast<unsigned>(block.index), block.random, block.order);
  }
  std::iota(block.order.begin(), block.order.end(), 0);
  if (order.kind == ThreadOrder::Kind::backwards) std::ranges::reverse(block.order);
}

bool Machine::run_lane(Warp& warp, int lane) {
  const auto found = path_of(warp, lane);
  const Path path = *found;
  warp.paths.erase(found);
  warp.polls = 0;
  turn_end_ = block_->instructions + turn_instructions;
  if (run_path(warp, path)) return true;
  note_turn(warp);
  if (warp.repeats) warp.paths.front().state = Path::State::spinning;
  return warp.repeats;
}

void Machine::queue_after_exchanges(Block& block, bool forced) {
  for (Warp& warp : block.warps) {
    if (forced && warp.has_path(Path::State::spinning)) continue;
    if (!complete_exchanges(warp, forced)) continue;
    while (complete_exchanges(warp, false)) {
    }
    for (int lane = 0; lane < warp_size; ++lane)
      queue_if_ready(block, warp.index * warp_size + lane);
  }
}

void Machine::run_lanes(Block& block) {
  const std::uint64_t round_end = block.instructions + warp_size * turn_instructions;
  for (Warp& warp : block.warps) {
    warp.has_work = false;
    if (block.queue.empty()) warp.wake_spinning();
  }
  while (!block.is_stopped) {
    if (block.queue.empty()) {
      for (const int thread : block.order) queue_if_ready(block, thread);
    }
    if (block.queue.empty()) queue_after_exchanges(block, false);
    if (block.queue.empty()) queue_after_exchanges(block, true);
    if (block.queue.empty()) break;
    const int thread = block.queue.front();
    Warp& warp = block.warps[thread / warp_size];
    // A thread whose time is up stays first in the queue, so that the order does not depend on it.
    warp.has_work = block.instructions >= round_end || !run_lane(warp, thread % warp_size);
    if (warp.has_work) return;
    block.queue.pop_front();
  }
  for (Warp& warp : block.warps) {
    if (warp.has_path(Path::State::spinning)) note_turn(warp);
  }
}

}  // namespace warpwalk::ptx
