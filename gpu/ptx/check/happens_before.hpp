// Which earlier accesses are ordered before a thread's next one, by CUDA's memory model.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "gpu/ptx/check/access.hpp"
#include "gpu/ptx/check/clock.hpp"
#include "gpu/ptx/check/shadow_rows.hpp"

namespace warpwalk::ptx::check {

/// Some lanes of a warp, at a time of their block. Each synchronization there advances the time.
struct Epoch {
  std::uint32_t block;
  std::uint32_t time;
  int warp;
  Lanes lanes;
};

/// What a thread has learnt through fences and flags. Arrays are for the block's scope, and then
/// the device's.
struct Knowledge {
  Clock acquired;
  std::array<Clock, 2> seen;      ///< Released in flags that it has read since its last fence.
  std::array<Clock, 2> released;  ///< What a flag that it now writes carries,
  std::array<std::uint32_t, 2> fenced_at{};  ///< together with its own accesses before this time.
};

struct WarpOrder {
  const WarpState* state = nullptr;
  std::uint32_t synced_at = 0;  ///< When all its lanes last met.
  /// [a][b]: lane b's accesses before this time are ordered before lane a. Empty until some meet.
  std::vector<std::array<std::uint32_t, warp_size>> met_at;
  Lanes informed = 0;  ///< The lanes that have any knowledge.
  std::vector<Knowledge> lanes;
};

struct BlockOrder {
  std::uint32_t index = 0;
  std::uint32_t time = 1;
  std::uint32_t barrier_at = 0;                    ///< When all its threads last met.
  Knowledge common;                                ///< All its threads have this.
  std::unordered_map<std::uint64_t, Clock> flags;  ///< What each address carries within the block.
  std::array<WarpOrder, most_warps> warps;
};

class HappensBefore {
 public:
  void begin_block(const BlockState& block);
  void begin_warp(const WarpState& warp) { blocks_[*warp.block].warps[warp.index].state = &warp; }
  const BlockOrder& operator[](const BlockState& block) const { return blocks_[block]; }

  /// Returns whether it orders all of the block's threads.
  bool barrier(const BlockState& block, std::span<const Executed> arrivals);
  void exchange(const Exchange& exchange);
  void fence(const Executed& done);
  /// An atomic, or a load or a store that is not weak.
  void strong_access(const Access& access);

  /// The lanes of `earlier` that are not ordered before a lane of a warp. `with_seen` counts the
  /// flags that it has read but not yet acquired with a fence.
  static Lanes unordered(const Epoch& earlier, const BlockOrder& block, int warp, int lane,
                         bool with_seen);
  /// Whether a flag that this lane writes would release anything.
  static bool has_fenced(const BlockOrder& block, int warp, int lane);

  bool has_block_fence() const { return has_block_fence_; }
  /// The clocks have outgrown their limits of memory or time.
  bool is_exhausted() const;

 private:
  static Knowledge& knowledge_of(WarpOrder& warp, int lane);
  /// What is ordered before a lane, apart from its own accesses.
  Clock past_of(const BlockOrder& block, int warp, int lane);
  void raise_lanes(Clock& clock, const BlockOrder& block, int warp, Lanes lanes,
                   std::uint32_t time);
  /// Adds what `lanes` know to `pooled`. Meeting other threads acquires what they have seen.
  void pool(Knowledge& pooled, const BlockOrder& block, int warp, Lanes lanes);
  void read_flag(BlockOrder& block, const Executed& done, int lane, std::uint64_t address);
  void write_flag(BlockOrder& block, const Executed& done, int lane, std::uint64_t address);

  ClockMaker clocks_;
  PerBlock<BlockOrder> blocks_;
  std::unordered_map<std::uint64_t, Clock> flags_;  ///< What each address carries to any block.
  std::int64_t events_ = 0;
  bool has_fence_ = false;
  bool has_block_fence_ = false;
};

}  // namespace warpwalk::ptx::check
