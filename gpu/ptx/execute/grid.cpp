// Runs a launch's blocks in order. Several cores share them if that gives the very same result.
//
// The first blocks run on one core. If they do nothing that depends on order, the rest are spread.
// Each core notes the words that it uses; if one wrote a word that another used, or anything else
// depends on order after all, memory is restored and one core runs those blocks again.
#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <future>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/ptx/execute/machine.hpp"

namespace warpwalk::ptx {
namespace {

/// More blocks start while all before them wait, up to this many warps: as many as a large GPU has.
constexpr std::int64_t most_resident_warps = 1 << 14;
/// In warp instructions.
constexpr std::uint64_t trial_work = 1 << 14;
constexpr std::uint64_t least_work_to_spread = 1 << 17;
constexpr std::uint64_t work_between_reports = 1 << 18;
/// How often a block must be found waiting before the next one starts.
constexpr int patience = 4;

constexpr const char* never_ends =
    "waits here for ever: every running thread waits, so nothing can change what it waits for. "
    "Check the loop's condition, and that the thread that should end the wait can get there.";
constexpr const char* still_running = "was still running when the launch was stopped.";

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

class Grid {
 public:
  Grid(const KernelLaunch& launch, const RunOptions& options)
      : launch_(launch),
        options_(options),
        ranges_(options.blocks),
        machine_(launch, options, nullptr) {
    const std::int64_t all = launch.shape.grid.count();
    if (ranges_.empty()) ranges_ = {{0, all}};
    for (KeyRange& range : ranges_) {
      range.begin = std::clamp<std::int64_t>(range.begin, 0, all);
      range.end = std::clamp(range.end, range.begin, all);
      ends_.push_back(total_ += range.end - range.begin);
    }
  }

  LaunchResult run() {
    try {
      const bool has_waves = options_.order.resident_blocks > 1 || options_.recorded != nullptr;
      while (has_waves && next_ < total_ && resident_.empty()) run_wave();
      bool may_spread = options_.observer == nullptr && !has_waves;
      while (next_ < total_ || !resident_.empty()) {
        advance();
        may_spread = may_spread && resident_.empty() && !machine_.needs_order();
        if (may_spread && machine_.warp_instructions() >= trial_work) {
          may_spread = false;
          spread();
        }
      }
    } catch (const Fault& fault) {
      result_.fault = fault;
    }
    machine_.add_totals(result_, barrier_block_);
    return std::move(result_);
  }

 private:
  using Turn = Machine::Turn;

  /// What the cores share while the blocks are spread.
  struct Team {
    SharedRun memory;
    std::atomic<std::int64_t> next;
    std::int64_t batch = 1;
    std::atomic<std::uint64_t> work;
    std::atomic<bool> is_over = false;
  };

  std::int64_t block_number(std::int64_t position) const {
    if (options_.recorded != nullptr) return options_.recorded->blocks.at(position);
    if (options_.order.kind == ThreadOrder::Kind::backwards) position = total_ - 1 - position;
    const auto range = std::ranges::upper_bound(ends_, position) - ends_.begin();
    return ranges_[range].end - (ends_[range] - position);
  }

  bool should_stop(std::uint64_t work, std::int64_t started) const {
    if (options_.most_warp_instructions > 0 && work >= options_.most_warp_instructions) return true;
    return options_.keep_going &&
           !options_.keep_going(static_cast<double>(std::min(started, total_) - 1) / total_);
  }

  /// Runs a block until it has finished, or has kept waiting. With `takes_turns`, it also stops at
  /// its next barrier, and as soon as it waits.
  Turn run_resident(Block& block, bool takes_turns = false) {
    const int barriers = block.barriers;
    for (int waits = 0;;) {
      // Turns count as work, since a block that waits executes little in each.
      const std::uint64_t work = machine_.warp_instructions() + 16 * ++turns_;
      const bool is_spent = options_.most_warp_instructions > 0 &&
                            machine_.warp_instructions() >= options_.most_warp_instructions;
      if (work >= next_report_ || is_spent) {
        next_report_ = work + work_between_reports;
        if (should_stop(machine_.warp_instructions(), next_))
          throw machine_.fault_in(block, Fault::Kind::stopped, still_running);
      }
      const Turn turn = machine_.run_block(block);
      if (turn == Turn::finished || turn == Turn::stuck) return turn;
      if (turn == Turn::waiting && ++waits == patience) return turn;
      if (takes_turns && (turn == Turn::waiting || block.barriers != barriers)) return turn;
    }
  }

  /// Starts `ThreadOrder::resident_blocks` blocks, which take turns at each barrier. Those that
  /// cannot finish without a later block stay resident.
  void run_wave() {
    std::vector<Block*> wave;
    const auto take_turn = [&](Block*& block) {
      const Turn turn = run_resident(*block, true);
      if (turn == Turn::finished) block = nullptr;
      return turn == Turn::finished || turn == Turn::working;
    };
    const bool is_recorded = options_.recorded != nullptr;
    while (next_ < total_ && (is_recorded || std::ssize(wave) < options_.order.resident_blocks))
      take_turn(wave.emplace_back(&machine_.start_block(block_number(next_++))));
    for (int waits = 0; waits < patience; ++waits) {
      for (std::size_t turn = 0; turn < wave.size() + 2; ++turn) {
        const std::size_t at = is_recorded ? turn : block_with_turn(turn);
        if (at < wave.size() && wave[at] != nullptr && take_turn(wave[at])) waits = 0;
      }
    }
    std::erase(wave, nullptr);
    resident_ = std::move(wave);
  }

  /// Gives the waiting blocks another turn, and then starts blocks until one finishes.
  void advance() {
    const std::uint64_t writes = machine_.writes();
    bool is_stuck = true;
    std::erase_if(resident_, [&](Block* block) {
      const Turn turn = run_resident(*block);
      is_stuck = is_stuck && turn == Turn::stuck;
      return turn == Turn::finished;
    });
    const std::int64_t warps = (launch_.shape.block.count() + warp_size - 1) / warp_size;
    while (next_ < total_ && (std::ssize(resident_) + 1) * warps <= most_resident_warps) {
      Block& block = machine_.start_block(block_number(next_++));
      if (run_resident(block) == Turn::finished) return;
      resident_.push_back(&block);
      is_stuck = false;
    }
    if (is_stuck && writes == machine_.writes() && !resident_.empty())
      throw machine_.fault_in(*resident_.front(), Fault::Kind::hang, never_ends);
  }

  /// Returns the block that it was running when the team stopped, or null.
  Block* work_in(Team& team, Machine& machine) const {
    for (std::int64_t first = 0; (first = team.next.fetch_add(team.batch)) < total_;) {
      for (std::int64_t at = first; at < std::min(first + team.batch, total_); ++at) {
        Block& block = machine.start_block(block_number(at));
        for (int waits = 0;;) {
          if (team.is_over) return &block;
          const std::uint64_t before = machine.warp_instructions();
          const Turn turn = machine.run_block(block);
          team.work.fetch_add(machine.warp_instructions() - before, std::memory_order_relaxed);
          if (turn == Turn::finished) break;
          if (turn == Turn::stuck || (turn == Turn::waiting && ++waits == patience))
            throw NeedsOrder();
        }
      }
    }
    return nullptr;
  }

  void spread() {
    const std::int64_t left = total_ - next_;
    const auto cores =
        std::min<std::int64_t>(options_.cores > 0 ? options_.cores : available_cores(), left);
    const std::uint64_t block_work = machine_.warp_instructions() / next_ + 1;
    if (cores < 2 || static_cast<std::uint64_t>(left) < least_work_to_spread / block_work) return;

    Team team{.next = next_, .work = machine_.warp_instructions()};
    team.batch = std::clamp<std::int64_t>(4 * trial_work / block_work, 1, left / cores);
    std::vector<AllocationUse> uses;
    machine_.memory().add_uses(uses);
    for (const AllocationUse& use : uses) {
      if (use.written()) team.memory.likely_written.push_back(use.id);
    }
    std::deque<Machine> machines;
    for (int core = 0; core < cores; ++core) machines.emplace_back(launch_, options_, &team.memory);
    std::optional<Fault> stop;
    const bool is_valid = run_team(team, machines, stop) &&
                          (stop || std::ranges::none_of(machines, [&](const Machine& one) {
                             return std::ranges::any_of(machines, [&](const Machine& other) {
                               return &one != &other && one.memory().disturbs(other.memory());
                             });
                           }));
    if (!is_valid) {
      for (const auto& [allocation, pages] : team.memory.saved) pages.restore();
      return;
    }
    for (const Machine& machine : machines) machine.add_totals(result_, barrier_block_);
    next_ = total_;
    if (stop) throw Fault(*stop);
  }

  /// False if a block needs the order of one core. So does a fault, to be the first one.
  bool run_team(Team& team, std::deque<Machine>& machines, std::optional<Fault>& stop) const {
    std::atomic<bool> is_valid = true;
    const auto work = [&](Machine* machine) -> Block* {
      try {
        return work_in(team, *machine);
      } catch (const NeedsOrder&) {
      } catch (const Fault&) {
      }
      is_valid = false;
      team.is_over = true;
      return nullptr;
    };
    std::vector<std::future<Block*>> workers;
    workers.reserve(machines.size());
    // Destroyed first, so that an exception does not wait for the whole launch.
    const std::shared_ptr<void> end_team(nullptr, [&](void*) { team.is_over = true; });
    for (Machine& machine : machines)
      workers.push_back(std::async(std::launch::async, work, &machine));
    for (std::size_t core = 0; core < workers.size(); ++core) {
      while (workers[core].wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) {
        if (should_stop(team.work, team.next)) team.is_over = true;
      }
      Block* unfinished = workers[core].get();
      if (unfinished != nullptr && !stop)
        stop = machines[core].fault_in(*unfinished, Fault::Kind::stopped, still_running);
    }
    return is_valid;
  }

  const KernelLaunch& launch_;
  const RunOptions& options_;
  std::vector<KeyRange> ranges_;
  std::vector<std::int64_t> ends_;  ///< How many blocks there are up to the end of each range.
  std::int64_t total_ = 0;
  std::int64_t next_ = 0;

  Machine machine_;
  std::vector<Block*> resident_;
  std::uint64_t turns_ = 0;
  std::uint64_t next_report_ = work_between_reports;
  LaunchResult result_;
  std::int64_t barrier_block_ = 0;
};

}  // namespace

std::string refusal_of(const Kernel& kernel, const LaunchShape& shape) {
  const auto sides = [](Extent extent) {
    return extent.y == 1 && extent.z == 1
               ? format_count(extent.x)
               : fmt::format("{} × {} × {}", extent.x, extent.y, extent.z);
  };
  const auto exceeds = [](Extent extent, Extent most) {
    return extent.x > most.x || extent.y > most.y || extent.z > most.z;
  };
  const auto is_empty = [](Extent extent) { return std::min({extent.x, extent.y, extent.z}) == 0; };
  if (is_empty(shape.grid))
    return "The grid has no blocks. Round its size up, as in (n + block - 1) / block.";
  if (is_empty(shape.block)) return "The block has no threads. Give it at least one.";
  if (exceeds(shape.block, {1024, 1024, 64}) || shape.block.count() > most_block_threads) {
    return fmt::format(
        "A block has {} threads, and CUDA allows 1,024, with at most 64 along z. "
        "Use smaller blocks, and more of them.",
        sides(shape.block));
  }
  if (exceeds(shape.grid, {0x7FFFFFFF, 65535, 65535})) {
    return fmt::format(
        "The grid has {} blocks, and CUDA allows 2³¹ − 1 along x and 65,535 along y "
        "and z. Put the long side on x.",
        sides(shape.grid));
  }
  if (const int most = kernel.function().most_threads; most > 0 && shape.block.count() > most) {
    return fmt::format(
        "A block has {} threads, and the kernel's __launch_bounds__ allow {}. Use "
        "smaller blocks.",
        sides(shape.block), most);
  }
  const std::int64_t shared = std::int64_t{kernel.static_shared_bytes} + shape.dynamic_shared_bytes;
  if (shape.dynamic_shared_bytes < 0 || shared > most_shared_bytes)
    return "A block asks for more shared memory than a GPU has. Use smaller tiles.";
  const Routine& entry = kernel.routines.front();
  if (entry.local_reach > most_local_bytes || entry.rows[0] + entry.rows[1] > most_register_rows) {
    return fmt::format("A thread needs more than {} of local memory. Use smaller local arrays.",
                       format_bytes(most_local_bytes));
  }
  return "";
}

LaunchResult run(const KernelLaunch& launch, const RunOptions& options) {
  if (const std::string refusal = refusal_of(*launch.kernel, launch.shape); !refusal.empty())
    throw BadInput(refusal);
  if (std::ssize(launch.arguments) < launch.kernel->parameter_bytes)
    throw BadInput("A launch has fewer arguments than its kernel has parameters.");
  return Grid(launch, options).run();
}

}  // namespace warpwalk::ptx
