// Executes blocks on one core. Each other file of this folder defines a group of its members.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/device/thread_order.hpp"
#include "gpu/ptx/execute/global_memory.hpp"
#include "gpu/ptx/execute/warp.hpp"

namespace warpwalk::ptx {

struct Block : BlockState {
  struct Barrier {
    std::vector<Executed> arrivals;
    std::array<Lanes, most_block_threads / warp_size> lanes{};  ///< By warp.
    int threads = 0;  ///< How many complete it; 0 for all that have not exited.
  };

  std::vector<Warp> warps;
  std::array<Barrier, 16> numbered_barriers;
  std::vector<Place> barrier_places;
  bool is_stopped = false;  ///< At `RunOptions::stop_at_barrier`.
  std::uint64_t instructions = 0;

  std::vector<int> order;  ///< Of its warps; or of its threads, if they run one at a time.
  std::deque<int> queue;   ///< The threads that run next.
  std::minstd_rand random;
};

/// A warp that reaches no barrier lets the others run after this many instructions.
constexpr std::uint64_t turn_instructions = 1 << 15;

/// Of one warp's stack of frames.
constexpr std::uint32_t most_register_rows = 1 << 17;

/// Thrown, on several cores, by what must happen in the order of the blocks.
struct NeedsOrder {};

class Machine {
 public:
  enum class Turn : std::uint8_t {
    finished,
    working,
    waiting,  ///< Probably for another block.
    stuck,    ///< It cannot go on unless another block writes memory.
  };

  Machine(const KernelLaunch& launch, const RunOptions& options, SharedRun* shared);

  Block& start_block(std::int64_t index);
  /// Gives each warp a turn. A finished block's slot is free again. Throws a `Fault`.
  Turn run_block(Block& block);
  /// A fault at the place where one of the block's threads is, preferably a spinning one.
  Fault fault_in(Block& block, Fault::Kind kind, std::string_view problem);

  const GlobalMemory& memory() const { return memory_; }
  std::uint64_t warp_instructions() const { return totals_.warp_instructions; }
  std::uint64_t writes() const { return writes_; }
  /// Whether it has done anything that depends on the order of blocks.
  bool needs_order() const { return needs_order_; }
  /// Adds what it has done. `barrier_block` is the block that `result.barriers` comes from.
  void add_totals(LaunchResult& result, std::int64_t& barrier_block) const;

 private:
  /// Bytes of one state space that an address may fall in.
  struct Region {
    Space space;
    std::uint64_t base = 0;
    std::uint64_t size = 0;
    std::byte* bytes = nullptr;
    GlobalMemory::Use* use = nullptr;
  };
  using Addresses = std::array<std::uint64_t, warp_size>;

  // block.cpp
  void fill_specials(Warp& warp) const;
  void finish_block(Block& block);
  void run_warp(Warp& warp);
  void note_turn(Warp& warp);
  Executed executed_at(Warp& warp, const Path& path) const;
  Fault fault_at(const Executed& now, int lane, Fault::Kind kind, std::string_view problem) const;
  void require_order();
  void note_write(Warp& warp) {
    ++writes_;
    warp.polls = 0;
  }

  // thread_order.cpp
  void choose_order(Block& block) const;
  void run_lanes(Block& block);
  /// False if its time is up before it has to wait.
  bool run_lane(Warp& warp, int lane);
  void queue_after_exchanges(Block& block, bool forced);

  // path.cpp
  /// Runs until the path waits, parts or ends. False if the warp's turn is over.
  bool run_path(Warp& warp, Path path);
  /// Whether the path goes on, as `path` then says.
  bool execute(Warp& warp, Path& path, Executed& now);
  void compute(Warp& warp, const Executed& now);
  bool transfer_control(Warp& warp, Path& path, const Executed& now);
  bool branch(Warp& warp, Path& path, const Executed& now);
  bool jump(Warp& warp, Path& path, const Executed& now);
  void enter(Warp& warp, Path& path, const Executed& now, int routine);
  void leave(Warp& warp, Path& path) const;
  void query(const Executed& now) const;

  // access.cpp
  void access(Warp& warp, const Executed& now);
  Region region_of(Warp& warp, const Executed& now, std::uint64_t address);
  void transfer(Warp& warp, const Executed& now, const Region& region, const Addresses& offsets,
                Lanes lanes, MemoryAccess& seen);
  void update(Warp& warp, const Executed& now, const Region& region, const Addresses& offsets,
              Lanes lanes);
  void use_recorded_results(Warp& warp, const Executed& now, Lanes lanes);
  void access_lane_by_lane(Warp& warp, const Executed& now, MemoryAccess& seen);
  std::optional<Fault> judge_stray(const Executed& now, const Region& region, int lane,
                                   std::uint64_t address) const;

  // exchange.cpp
  /// Completes it if all the lanes that it needs are in this path.
  bool try_exchange(Warp& warp, const Executed& now);
  /// Completes those that paths wait at. With `forced`, one completes without its missing lanes.
  bool complete_exchanges(Warp& warp, bool forced);

  // barrier.cpp
  /// Whether the path goes on.
  bool arrive_at_barrier(Warp& warp, Path& path, const Executed& now);
  void try_barrier(Block& block, int number);

  // library.cpp
  void print(Warp& warp, const Executed& now);
  void use_heap(const Executed& now);
  [[noreturn]] void fail_assertion(Warp& warp, const Executed& now);
  /// 0 if that memory is not valid.
  std::uint64_t read_number(Warp& warp, const Executed& now, int lane, std::uint64_t address,
                            int size);
  std::string read_text(Warp& warp, const Executed& now, int lane, std::uint64_t address);

  const KernelLaunch& launch_;
  const Kernel& kernel_;
  const RunOptions& options_;
  Observer* observer_;
  GlobalMemory memory_;
  bool shares_launch_;
  bool interleaves_reads_;  ///< A thread may let the others go first after each read.
  bool needs_order_ = false;

  std::vector<std::unique_ptr<Block>> blocks_;  ///< By slot.
  std::vector<int> free_slots_;
  Block* block_ = nullptr;  ///< The one that is running.
  std::uint64_t turn_end_ = 0;
  std::uint64_t writes_ = 0;  ///< It changes whenever global or shared memory may have.
  Addresses stored_{};
  std::unordered_map<std::int64_t, std::size_t> used_results_;  ///< By grid-wide thread.

  LaunchResult totals_;
  std::int64_t barrier_block_ = 0;
};

}  // namespace warpwalk::ptx
