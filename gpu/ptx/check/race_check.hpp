// Finds two accesses to the same bytes, one of them a write, that nothing orders.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "gpu/ptx/check/access_history.hpp"
#include "gpu/ptx/check/code_patterns.hpp"
#include "gpu/ptx/check/race_report.hpp"

namespace warpwalk::ptx::check {

class RaceCheck {
 public:
  RaceCheck(const KernelLaunch& launch, std::span<const int> read_only, CodePatterns& patterns,
            Reporter& reporter);

  void begin_block(const BlockState& block);
  void begin_warp(const WarpState& warp) { order_.begin_warp(warp); }
  void access(const Access& access);
  void fence(const Executed& done);
  void exchange(const Exchange& exchange);
  void barrier(const BlockState& block, std::span<const Executed> arrivals);
  /// `malloc` has given out this memory, perhaps again.
  void allocate(std::uint64_t address, std::uint64_t size) { global_.forget(address, size); }

  /// It met more synchronization than it can follow, and has not checked the rest of the launch.
  bool has_given_up() const { return has_given_up_; }

 private:
  /// The addresses [begin, end).
  struct Hull {
    std::uint64_t begin = ~std::uint64_t{0};
    std::uint64_t end = 0;

    bool overlaps(const Access& access) const {
      return access.lowest < end && access.highest + access.width > begin;
    }
    void add(const Access& access);
  };
  struct DeferredRead {
    Record record;
    int shift;
    std::array<std::uint32_t, warp_size> offsets;
  };
  /// Most reads of shared memory are far from all writes between the same two barriers. They wait
  /// in a list of bounded length, and enter the history only if a write comes near them.
  struct SharedHistory {
    AccessHistory history;
    Hull written;
    Hull deferred_hull;
    std::vector<DeferredRead> deferred;

    void begin_interval();
  };
  /// The access that is being checked, at one of its addresses.
  struct Current {
    const Access* access;
    const BlockOrder& block;
    bool is_shared;
    Record record;
    std::uint32_t warp_synced_at;
    std::uint64_t address = 0;

    /// A quick test, which misses order through fences and through parts of warps.
    bool is_after(const Record& earlier) const;
  };
  struct LanePair {
    int earlier;
    int later;
  };

  Record record_of(const Access& access, const BlockOrder& block);
  std::uint32_t site_of(const Executed& done);
  bool is_read_only(const Access& access) const;
  void access_shared(const Access& access, const BlockOrder& block, const Record& record);
  void enter_deferred(SharedHistory& shared, const BlockOrder& block);
  void check_lanes(AccessHistory& history, Current& current, Lanes lanes);
  static void remember_read(HistoryPage& page, std::size_t granule, const Current& current);
  void check_read(const HistoryPage& page, std::size_t granule, const Current& current);
  void check_write(HistoryPage& page, std::size_t granule, const Current& current,
                   std::uint32_t digest);
  void check_within_warp(const HistoryPage& page, const Current& current, std::uint32_t digest);
  static std::optional<LanePair> find_race(const Record& earlier, const Current& current);
  static bool has_observed_write(const HistoryPage& page, std::size_t granule,
                                 const Current& current);
  Race::Cause cause_of(const Record& earlier, LanePair lanes, const Current& current) const;
  void report(Race::Cause cause, const Record& earlier, LanePair lanes, const Current& current);

  const Kernel& kernel_;
  CodePatterns& patterns_;
  Reporter& reporter_;
  HappensBefore order_;
  AccessHistory global_;
  PerBlock<SharedHistory> shared_;
  std::vector<Hull> read_only_;  ///< Sorted.
  std::vector<Place> sites_;
  std::unordered_map<std::uint64_t, std::uint32_t> site_numbers_;
  std::vector<std::uint32_t> last_sites_;  ///< For each instruction.
  bool has_given_up_ = false;
};

}  // namespace warpwalk::ptx::check
