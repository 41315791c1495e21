// Carries order through barriers, warp operations, fences and flags.
#include "gpu/ptx/check/happens_before.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpwalk::ptx::check {
namespace {

// A clock has times for single threads, whole warps and whole blocks.
std::uint64_t thread_key(std::uint64_t block, int warp, int lane) {
  return block << 11 | (warp * warp_size + lane);
}
std::uint64_t warp_key(std::uint64_t block, int warp) { return block << 11 | (1024 + warp); }
std::uint64_t block_key(std::uint64_t block) { return block << 11 | 2047; }

/// Removes the lanes that the clock covers.
void remove_covered(Lanes& lanes, const Epoch& earlier, const Clock& clock) {
  if (!clock || lanes == 0) return;
  if (earlier.time < time_in(clock, block_key(earlier.block)) ||
      earlier.time < time_in(clock, warp_key(earlier.block, earlier.warp)))
    lanes = 0;
  for_lanes(lanes, [&](int lane) {
    if (earlier.time < time_in(clock, thread_key(earlier.block, earlier.warp, lane)))
      lanes &= ~lane_bit(lane);
  });
}

bool is_whole_warp(const WarpOrder& warp, Lanes lanes) {
  return (warp.state->present & ~warp.state->exited & ~lanes) == 0;
}

bool is_waiting(const Executed& arrival) {
  return static_cast<BarrierMode>(arrival.instruction->mode) != BarrierMode::arrive;
}

/// How many of a `Knowledge`'s scopes an instruction has.
int scopes_of(const Instruction& instruction) { return instruction.scope == Scope::block ? 1 : 2; }

std::uint64_t flag_at(std::uint64_t address) { return address / 4; }

}  // namespace

void HappensBefore::begin_block(const BlockState& block) {
  BlockOrder& order = blocks_.begin(block);
  order.index = static_cast<std::uint32_t>(block.index);
  order.time = 1;
  order.barrier_at = 0;
  order.common = {};
  if (!order.flags.empty()) order.flags = {};
  for (int warp = 0; warp * warp_size < block.threads; ++warp) order.warps[warp] = {};
}

Knowledge& HappensBefore::knowledge_of(WarpOrder& warp, int lane) {
  warp.lanes.resize(warp_size);
  warp.informed |= lane_bit(lane);
  return warp.lanes[lane];
}

bool HappensBefore::is_exhausted() const {
  return clocks_.live_nodes() > 1 << 22 || clocks_.steps() > (1 << 24) + 256 * events_;
}

Lanes HappensBefore::unordered(const Epoch& earlier, const BlockOrder& block, int warp, int lane,
                               bool with_seen) {
  const WarpOrder& own = block.warps[warp];
  Lanes lanes = earlier.lanes;
  if (earlier.block == block.index) {
    if (earlier.time < block.barrier_at) return 0;
    if (earlier.warp == warp) {
      if (earlier.time < own.synced_at) return 0;
      lanes &= ~lane_bit(lane);
      for_lanes(own.met_at.empty() ? 0 : lanes, [&](int other) {
        if (earlier.time < own.met_at[lane][other]) lanes &= ~lane_bit(other);
      });
    }
  }
  remove_covered(lanes, earlier, block.common.acquired);
  if (!has_lane(own.informed, lane)) return lanes;
  remove_covered(lanes, earlier, own.lanes[lane].acquired);
  if (with_seen) {
    for (const Clock& seen : own.lanes[lane].seen) remove_covered(lanes, earlier, seen);
  }
  return lanes;
}

bool HappensBefore::has_fenced(const BlockOrder& block, int warp, int lane) {
  const WarpOrder& own = block.warps[warp];
  return block.common.released[0] ||
         (has_lane(own.informed, lane) &&
          (own.lanes[lane].fenced_at[0] > 0 || own.lanes[lane].released[0]));
}

Clock HappensBefore::past_of(const BlockOrder& block, int warp, int lane) {
  const WarpOrder& own = block.warps[warp];
  Clock past = block.common.acquired;
  if (has_lane(own.informed, lane)) clocks_.join(past, own.lanes[lane].acquired);
  clocks_.raise(past, block_key(block.index), block.barrier_at);
  if (own.synced_at > block.barrier_at)
    clocks_.raise(past, warp_key(block.index, warp), own.synced_at);
  for (int other = 0; other < warp_size && !own.met_at.empty(); ++other) {
    const std::uint32_t time = own.met_at[lane][other];
    if (time > std::max(own.synced_at, block.barrier_at))
      clocks_.raise(past, thread_key(block.index, warp, other), time);
  }
  return past;
}

void HappensBefore::raise_lanes(Clock& clock, const BlockOrder& block, int warp, Lanes lanes,
                                std::uint32_t time) {
  if (is_whole_warp(block.warps[warp], lanes))
    return clocks_.raise(clock, warp_key(block.index, warp), time);
  for_lanes(lanes,
            [&](int lane) { clocks_.raise(clock, thread_key(block.index, warp, lane), time); });
}

void HappensBefore::pool(Knowledge& pooled, const BlockOrder& block, int warp, Lanes lanes) {
  const WarpOrder& own = block.warps[warp];
  lanes &= own.informed;
  events_ += std::popcount(lanes);
  for (int scope = 0; scope < 2; ++scope) {
    // Lanes that fenced together take one entry.
    for (Lanes left = lanes; left != 0;) {
      const Knowledge& first = own.lanes[first_lane(left)];
      Lanes alike = 0;
      for_lanes(left, [&](int lane) {
        const Knowledge& other = own.lanes[lane];
        if (other.fenced_at[scope] == first.fenced_at[scope] && other.acquired == first.acquired &&
            other.seen[scope] == first.seen[scope] &&
            other.released[scope] == first.released[scope])
          alike |= lane_bit(lane);
      });
      left &= ~alike;
      clocks_.join(pooled.acquired, first.acquired);
      clocks_.join(pooled.acquired, first.seen[scope]);
      clocks_.join(pooled.released[scope], first.released[scope]);
      raise_lanes(pooled.released[scope], block, warp, alike, first.fenced_at[scope]);
    }
  }
}

bool HappensBefore::barrier(const BlockState& block, std::span<const Executed> arrivals) {
  BlockOrder& order = blocks_[block];
  const std::uint32_t now = ++order.time;
  const int warps = (block.threads + warp_size - 1) / warp_size;
  int threads = 0;
  for (const Executed& arrival : arrivals)
    threads += is_waiting(arrival) ? std::popcount(arrival.lanes) : 0;
  for (int warp = 0; warp < warps && threads < block.threads; ++warp) {
    if (const WarpState* state = order.warps[warp].state)
      threads += std::popcount(state->exited & state->present);
  }
  if (threads >= block.threads) {
    order.barrier_at = now;
    for (int index = 0; index < warps; ++index) {
      WarpOrder& warp = order.warps[index];
      if (warp.informed == 0) continue;
      pool(order.common, order, index, all_lanes);
      for_lanes(std::exchange(warp.informed, 0), [&](int lane) { warp.lanes[lane] = {}; });
    }
    return true;
  }

  Knowledge pooled;
  for (const Executed& arrival : arrivals) {
    const int warp = arrival.warp->index;
    ++events_;
    pool(pooled, order, warp, arrival.lanes);
    raise_lanes(pooled.acquired, order, warp, arrival.lanes, now);
    if (is_whole_warp(order.warps[warp], arrival.lanes)) continue;
    for_lanes(arrival.lanes,
              [&](int lane) { clocks_.join(pooled.acquired, past_of(order, warp, lane)); });
  }
  for (const Executed& arrival : arrivals) {
    for_lanes(is_waiting(arrival) ? arrival.lanes : 0,
              [&](int lane) { knowledge_of(order.warps[arrival.warp->index], lane) = pooled; });
  }
  return false;
}

void HappensBefore::exchange(const Exchange& exchange) {
  const WarpState& state = *exchange.parts[0].warp;
  BlockOrder& order = blocks_[*state.block];
  WarpOrder& warp = order.warps[state.index];
  const std::uint32_t now = ++order.time;
  const Lanes lanes = exchange.lanes;
  if (is_whole_warp(warp, lanes)) {
    warp.synced_at = now;
  } else {
    warp.met_at.resize(warp_size);
    std::array<std::uint32_t, warp_size> times{};
    for_lanes(lanes, [&](int lane) {
      for (int other = 0; other < warp_size; ++other)
        times[other] = std::max(times[other], warp.met_at[lane][other]);
    });
    for_lanes(lanes, [&](int lane) { times[lane] = now; });
    for_lanes(lanes, [&](int lane) { warp.met_at[lane] = times; });
  }
  if ((warp.informed & lanes) == 0) return;
  Knowledge pooled;
  pool(pooled, order, state.index, lanes);
  for_lanes(lanes, [&](int lane) { knowledge_of(warp, lane) = pooled; });
}

void HappensBefore::fence(const Executed& done) {
  BlockOrder& order = blocks_[*done.warp->block];
  WarpOrder& warp = order.warps[done.warp->index];
  const std::uint32_t now = ++order.time;
  const int scopes = scopes_of(*done.instruction);
  has_fence_ = true;
  has_block_fence_ |= scopes == 1;
  const Knowledge* previous = nullptr;
  for_lanes(done.lanes, [&](int lane) {
    ++events_;
    Knowledge& own = knowledge_of(warp, lane);
    for (int scope = 0; scope < scopes; ++scope)
      clocks_.join(own.acquired, std::exchange(own.seen[scope], {}));
    const bool is_alike =
        previous != nullptr && previous->acquired == own.acquired && warp.met_at.empty();
    const Clock past = is_alike ? previous->released[0] : past_of(order, done.warp->index, lane);
    std::fill_n(own.released.begin(), scopes, past);
    std::fill_n(own.fenced_at.begin(), scopes, now);
    previous = &own;
  });
}

void HappensBefore::read_flag(BlockOrder& block, const Executed& done, int lane,
                              std::uint64_t address) {
  const Ordering ordering = done.instruction->ordering;
  const bool acquires = ordering == Ordering::acquire || ordering == Ordering::acquire_release;
  for (int scope = 0; scope < scopes_of(*done.instruction); ++scope) {
    const auto& flags = scope == 0 ? block.flags : flags_;
    const auto flag = flags.find(flag_at(address));
    if (flag == flags.end()) continue;
    Knowledge& own = knowledge_of(block.warps[done.warp->index], lane);
    clocks_.join(acquires ? own.acquired : own.seen[scope], flag->second);
  }
}

void HappensBefore::write_flag(BlockOrder& block, const Executed& done, int lane,
                               std::uint64_t address) {
  const int index = done.warp->index;
  const WarpOrder& warp = block.warps[index];
  const bool releases = done.instruction->ordering >= Ordering::release;
  const int scopes = space_of(address) == Space::shared ? 1 : scopes_of(*done.instruction);
  for (int scope = 0; scope < scopes; ++scope) {
    Clock carried = releases ? past_of(block, index, lane) : block.common.released[scope];
    std::uint32_t own_time = releases ? block.time : 0;
    if (!releases && has_lane(warp.informed, lane)) {
      clocks_.join(carried, warp.lanes[lane].released[scope]);
      own_time = warp.lanes[lane].fenced_at[scope];
    }
    if (!carried && own_time == 0) continue;
    Clock& flag = (scope == 0 ? block.flags : flags_)[flag_at(address)];
    clocks_.join(flag, carried);
    clocks_.raise(flag, thread_key(block.index, index, lane), own_time);
  }
}

void HappensBefore::strong_access(const Access& access) {
  const Executed& done = access.done;
  const Instruction& instruction = *done.instruction;
  BlockOrder& order = blocks_[*done.warp->block];
  if (instruction.op != Op::load && instruction.ordering >= Ordering::release) {
    ++order.time;
    has_fence_ = true;
  }
  if (!has_fence_) return;
  for_lanes(access.global | access.shared, [&](int lane) {
    ++events_;
    if (instruction.output_count > 0) read_flag(order, done, lane, access.address(lane));
    if (instruction.op != Op::load) write_flag(order, done, lane, access.address(lane));
  });
}

}  // namespace warpwalk::ptx::check
