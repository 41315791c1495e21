// Starts blocks, and takes turns among their warps and each warp's paths.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gpu/ptx/execute/machine.hpp"

namespace warpwalk::ptx {
namespace {

/// A warp's state is compared with an earlier one only after this many turns with no write.
constexpr std::uint64_t idle_turns_before_comparing = 8;

void set_row(Warp& warp, Special special, std::uint32_t value) {
  warp.specials[static_cast<int>(special)].lanes.fill(value);
}

void set_rows(Warp& warp, Special x, Extent extent) {
  const auto first = static_cast<int>(x);
  warp.specials[first].lanes.fill(extent.x);
  warp.specials[first + 1].lanes.fill(extent.y);
  warp.specials[first + 2].lanes.fill(extent.z);
}

Extent position_in(Extent extent, std::int64_t index) {
  return {index % extent.x, index / extent.x % extent.y, index / extent.x / extent.y};
}

}  // namespace

Machine::Machine(const KernelLaunch& launch, const RunOptions& options, SharedRun* shared)
    : launch_(launch),
      kernel_(*launch.kernel),
      options_(options),
      observer_(options.observer),
      memory_(*launch.memory, shared),
      shares_launch_(shared != nullptr),
      interleaves_reads_(options.lane_at_a_time &&
                         options.order.kind == ThreadOrder::Kind::shuffled) {}

void Machine::fill_specials(Warp& warp) const {
  const LaunchShape& shape = launch_.shape;
  set_rows(warp, Special::block_size_x, shape.block);
  set_rows(warp, Special::grid_size_x, shape.grid);
  set_row(warp, Special::warp, warp.index);
  set_row(warp, Special::dynamic_shared_bytes, shape.dynamic_shared_bytes);
  set_row(warp, Special::shared_bytes, kernel_.static_shared_bytes + shape.dynamic_shared_bytes);
  set_row(warp, Special::workspace_high, launch_.grid_workspace >> 32);
  set_row(warp, Special::workspace_low, launch_.grid_workspace);
  for (int lane = 0; lane < warp_size; ++lane) {
    const auto set = [&](Special special, std::uint32_t value) {
      warp.specials[static_cast<int>(special)].lanes[lane] = value;
    };
    const Extent thread = position_in(shape.block, warp.index * warp_size + lane);
    const Lanes below = lane_bit(lane) - 1;
    set(Special::thread_x, thread.x);
    set(Special::thread_y, thread.y);
    set(Special::thread_z, thread.z);
    set(Special::lane, lane);
    set(Special::lanes_equal, lane_bit(lane));
    set(Special::lanes_below, below);
    set(Special::lanes_up_to, below | lane_bit(lane));
    set(Special::lanes_above, ~(below | lane_bit(lane)));
    set(Special::lanes_from, ~below);
  }
}

Block& Machine::start_block(std::int64_t index) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<int>(blocks_.size()));
    Block& made = *blocks_.emplace_back(std::make_unique<Block>());
    made.slot = free_slots_.back();
    made.threads = static_cast<int>(launch_.shape.block.count());
    made.warps.resize((made.threads + warp_size - 1) / warp_size);
    for (Warp& warp : made.warps) {
      warp.block = &made;
      warp.index = static_cast<int>(&warp - made.warps.data());
      warp.present = all_lanes >> std::max((warp.index + 1) * warp_size - made.threads, 0);
      fill_specials(warp);
    }
  }
  Block& block = *blocks_[free_slots_.back()];
  free_slots_.pop_back();
  block.index = index;
  block.barriers = 0;
  block.instructions = 0;
  block.is_stopped = false;
  block.barrier_places.clear();
  for (Block::Barrier& barrier : block.numbered_barriers) {
    if (!barrier.arrivals.empty()) barrier = {};
  }
  block.shared.assign(kernel_.static_shared_bytes + launch_.shape.dynamic_shared_bytes,
                      std::byte{options_.fill});
  choose_order(block);
  if (observer_ != nullptr) observer_->begin_block(block);
  const Extent position = position_in(launch_.shape.grid, index);
  for (Warp& warp : block.warps) {
    warp.start(options_.lane_at_a_time);
    warp.reserve({}, kernel_.routines.front());
    set_rows(warp, Special::block_x, position);
    set_row(warp, Special::multiprocessor, index % multiprocessors);
    if (observer_ != nullptr) observer_->enter(warp, warp.present, {}, kernel_.routines.front());
  }
  return block;
}

void Machine::finish_block(Block& block) {
  if (observer_ != nullptr) observer_->end_block(block);
  if (options_.save_shared) options_.save_shared(block.index, block.shared);
  if (block.barrier_places.size() > totals_.barriers.size()) {
    totals_.barriers = block.barrier_places;
    barrier_block_ = block.index;
  }
  free_slots_.push_back(block.slot);
}

Machine::Turn Machine::run_block(Block& block) {
  block_ = &block;
  const int barriers = block.barriers;
  if (options_.lane_at_a_time) {
    run_lanes(block);
  } else {
    for (const int warp : block.order) {
      if (!block.is_stopped) run_warp(block.warps[warp]);
    }
  }
  for (int number = 0; number < std::ssize(block.numbered_barriers); ++number) {
    if (!block.numbered_barriers[number].arrivals.empty()) try_barrier(block, number);
  }
  if (block.is_stopped ||
      std::ranges::all_of(block.warps, [](const Warp& warp) { return warp.paths.empty(); })) {
    finish_block(block);
    return Turn::finished;
  }
  if (block.barriers != barriers) {
    // All threads may wait for another block in a loop that has a barrier.
    const bool polls = std::ranges::any_of(block.warps, &Warp::has_polled_long);
    if (polls) std::ranges::for_each(block.warps, [](Warp& warp) { warp.turn_polls = 0; });
    return polls ? Turn::waiting : Turn::working;
  }
  Turn turn = Turn::stuck;
  for (const Warp& warp : block.warps) {
    if (warp.has_work) return Turn::working;
    const bool will_repeat = warp.repeats && warp.seen_writes == writes_;
    if (warp.has_path(Path::State::spinning) && !will_repeat) turn = Turn::waiting;
  }
  return turn;
}

void Machine::run_warp(Warp& warp) {
  turn_end_ = block_->instructions + turn_instructions;
  warp.has_work = true;
  warp.wake_spinning();
  while (!warp.paths.empty() && !block_->is_stopped) {
    const auto ready =
        std::ranges::find(warp.paths.rbegin(), warp.paths.rend(), Path::State::ready, &Path::state);
    if (ready != warp.paths.rend()) {
      const Path path = *ready;
      warp.paths.erase(ready.base() - 1);
      if (run_path(warp, path)) {
        // Lanes that keep parting or exchanging never run long as one path.
        if (block_->instructions < turn_end_ + turn_instructions) continue;
        return note_turn(warp);
      }
      note_turn(warp);
      if (!warp.repeats) return;
      // It loops on plain loads, or on nothing, and so may be waiting for the other lanes.
      warp.paths.front().state = Path::State::spinning;
      turn_end_ = block_->instructions + turn_instructions;
    } else if (!complete_exchanges(warp, false) && !warp.release_join()) {
      const bool spins = warp.has_path(Path::State::spinning);
      if (spins) note_turn(warp);
      if (spins || !complete_exchanges(warp, true)) break;
    }
  }
  warp.has_work = false;
}

/// The state that is kept for comparing is renewed at doubling intervals, to find any period.
void Machine::note_turn(Warp& warp) {
  if (std::exchange(warp.seen_writes, writes_) != writes_) {
    warp.idle_turns = 0;
    warp.repeats = false;
  }
  if (++warp.idle_turns < idle_turns_before_comparing || warp.repeats) return;
  const std::uint64_t hash = warp.hash();
  warp.repeats = warp.idle_turns > idle_turns_before_comparing && hash == warp.idle_hash;
  if (std::has_single_bit(warp.idle_turns)) warp.idle_hash = hash;
}

Executed Machine::executed_at(Warp& warp, const Path& path) const {
  return {&kernel_,
          &warp,
          &kernel_.code[path.pc],
          path.frame,
          warp.registers(path.frame, kernel_),
          path.lanes,
          path.lanes};
}

Fault Machine::fault_at(const Executed& now, int lane, Fault::Kind kind,
                        std::string_view problem) const {
  const BlockState& block = *now.warp->block;
  const int thread = now.warp->index * warp_size + lane;
  const std::string of_block =
      launch_.shape.grid.count() > 1 ? fmt::format(" of block {}", block.index) : "";
  return {kind,
          fmt::format("Thread {}{} {}", thread, of_block, problem),
          now.place(lane),
          block.index,
          thread,
          block.barriers};
}

Fault Machine::fault_in(Block& block, Fault::Kind kind, std::string_view problem) {
  std::optional<Fault> found;
  Path::State state = Path::State::at_barrier;
  for (Warp& warp : block.warps) {
    for (const Path& path : warp.paths) {
      if (found && path.state >= state) continue;
      found = fault_at(executed_at(warp, path), first_lane(path.lanes), kind, problem);
      state = path.state;
    }
  }
  return found.value();
}

void Machine::require_order() {
  needs_order_ = true;
  if (shares_launch_) throw NeedsOrder();
}

void Machine::add_totals(LaunchResult& result, std::int64_t& barrier_block) const {
  result.warp_instructions += totals_.warp_instructions;
  result.thread_instructions += totals_.thread_instructions;
  result.accesses += totals_.accesses;
  result.printed += totals_.printed;
  memory_.add_uses(result.uses);
  const auto offer = [&](const std::vector<Place>& places, std::int64_t block) {
    if (std::pair(places.size(), -block) <= std::pair(result.barriers.size(), -barrier_block))
      return;
    result.barriers = places;
    barrier_block = block;
  };
  offer(totals_.barriers, barrier_block_);
  for (const std::unique_ptr<Block>& block : blocks_) offer(block->barrier_places, block->index);
}

}  // namespace warpwalk::ptx
