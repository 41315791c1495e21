// Compares each access with the history of its bytes.
#include "gpu/ptx/check/race_check.hpp"

#include <algorithm>
#include <bit>

namespace warpwalk::ptx::check {
namespace {

constexpr std::size_t most_deferred_reads = 1 << 13;

std::uint32_t digest_of_store(const Executed& done, int lane) {
  const Instruction& instruction = *done.instruction;
  const int size = size_of(instruction.type);
  std::uint64_t digest = size;
  for (int i = 1; i < instruction.input_count; ++i) {
    digest ^= done.registers.bits(instruction.inputs[i], lane) & low_bits(size);
    digest = (digest ^ digest >> 32) * 0x9E3779B97F4A7C15;
  }
  return static_cast<std::uint32_t>(digest >> 32);
}

/// Whether two accesses, of which one writes, race unless something orders them.
bool need_order(const Record& a, const Record& b, bool is_shared) {
  const Touch low = std::min(a.touch(), b.touch());
  const Touch high = std::max(a.touch(), b.touch());
  // A loop around atomicCAS begins with a plain read, which the swap then verifies.
  if (!a.is_strong() || !b.is_strong()) return low != Touch::read || high != Touch::compare_swap;
  if (a.block != b.block && (a.has_block_scope() || b.has_block_scope())) return true;
  return low == Touch::update || (high == Touch::update && is_shared && a.same_warp(b));
}

/// Whether the threads that write a granule have read it since its last write.
bool has_just_read(const HistoryPage& page, std::size_t granule, const Record& write,
                   bool on_its_line = false) {
  return std::ranges::any_of(page.reads, [&](const std::vector<Record>& plane) {
    return !plane.empty() && plane[granule].same_warp(write) && plane[granule].time == write.time &&
           (plane[granule].lanes & write.lanes) == write.lanes &&
           (!on_its_line || plane[granule].site() == write.site());
  });
}

}  // namespace

void RaceCheck::Hull::add(const Access& access) {
  begin = std::min(begin, access.lowest);
  end = std::max(end, access.highest + access.width);
}

void RaceCheck::SharedHistory::begin_interval() {
  written = deferred_hull = {};
  deferred.clear();
}

inline bool RaceCheck::Current::is_after(const Record& earlier) const {
  if (earlier.lanes == 0) return true;
  // Another block's record of shared memory was left by the last block in this slot.
  if (earlier.block != record.block) return is_shared;
  return earlier.time < block.barrier_at ||
         (earlier.warp() == record.warp() && earlier.time < warp_synced_at);
}

RaceCheck::RaceCheck(const KernelLaunch& launch, std::span<const int> read_only,
                     CodePatterns& patterns, Reporter& reporter)
    : kernel_(*launch.kernel),
      patterns_(patterns),
      reporter_(reporter),
      sites_(1),
      last_sites_(kernel_.code.size()) {
  for (const Allocation& allocation : launch.memory->allocations()) {
    if (std::ranges::find(read_only, allocation.id) != read_only.end())
      read_only_.push_back({allocation.address, allocation.address + allocation.size});
  }
}

void RaceCheck::begin_block(const BlockState& block) {
  order_.begin_block(block);
  shared_.begin(block).begin_interval();
}

void RaceCheck::fence(const Executed& done) {
  if (!has_given_up_) order_.fence(done);
}

void RaceCheck::exchange(const Exchange& exchange) {
  if (!has_given_up_) order_.exchange(exchange);
}

void RaceCheck::barrier(const BlockState& block, std::span<const Executed> arrivals) {
  if (!has_given_up_ && order_.barrier(block, arrivals)) shared_[block].begin_interval();
}

std::uint32_t RaceCheck::site_of(const Executed& done) {
  Place place = done.instruction->place;
  if (place.line == 0) place = done.place(first_lane(done.lanes));
  std::uint32_t& site = last_sites_[done.pc()];
  if (sites_[site] == place) return site;
  if (sites_.size() == Record::most_sites) return 0;
  const std::uint64_t key = std::uint64_t{place.file} << 32 | static_cast<unsigned>(place.line);
  const auto [entry, is_new] = site_numbers_.try_emplace(key, sites_.size());
  if (is_new) sites_.push_back(place);
  return site = entry->second;
}

Record RaceCheck::record_of(const Access& access, const BlockOrder& block) {
  const Executed& done = access.done;
  const Instruction& instruction = *done.instruction;
  const bool is_strong = instruction.ordering != Ordering::weak;
  Touch touch = is_strong ? Touch::strong_read : Touch::read;
  if (instruction.op == Op::atomic) {
    const bool swaps = static_cast<AtomicOp>(instruction.mode) == AtomicOp::compare_swap;
    touch = swaps ? Touch::compare_swap : Touch::atomic;
  } else if (instruction.op == Op::store) {
    touch = is_strong ? Touch::strong_write : Touch::write;
    // After a fence it is taken for a flag, such as the turn of a ticket lock.
    if (instruction.is_volatile && patterns_.is_volatile_update(done.pc()) &&
        !HappensBefore::has_fenced(block, done.warp->index, first_lane(done.lanes)))
      touch = Touch::update;
  }
  return {block.index, block.time, done.lanes,
          Record::pack(site_of(done), done.warp->index, touch, instruction.scope == Scope::block)};
}

bool RaceCheck::is_read_only(const Access& access) const {
  if (access.done.instruction->op != Op::load) return false;
  if (access.done.instruction->space == Space::constant) return true;
  const auto after = std::ranges::upper_bound(read_only_, access.lowest, {}, &Hull::begin);
  return after != read_only_.begin() && access.highest < after[-1].end;
}

void RaceCheck::access(const Access& access) {
  if (has_given_up_) return;
  const Instruction& instruction = *access.done.instruction;
  if (instruction.op == Op::atomic || instruction.ordering != Ordering::weak) {
    order_.strong_access(access);
    has_given_up_ = order_.is_exhausted();
  }
  if (access.shared == 0 && is_read_only(access)) return;
  const BlockOrder& block = order_[*access.done.warp->block];
  const Record record = record_of(access, block);
  if (access.shared != 0) access_shared(access, block, record);
  if (access.global == 0) return;
  Current current{&access, block, false, record, block.warps[record.warp()].synced_at};
  check_lanes(global_, current, access.global);
}

void RaceCheck::access_shared(const Access& access, const BlockOrder& block, const Record& record) {
  SharedHistory& shared = shared_[*access.done.warp->block];
  if (record.is_write()) {
    if (shared.deferred_hull.overlaps(access)) enter_deferred(shared, block);
    shared.written.add(access);
  } else if (!shared.written.overlaps(access)) {
    if (shared.deferred.size() == most_deferred_reads) enter_deferred(shared, block);
    shared.deferred_hull.add(access);
    DeferredRead& read = shared.deferred.emplace_back();
    read.record = record;
    read.record.lanes = access.shared;
    read.shift = std::countr_zero(static_cast<unsigned>(access.width));
    if (access.is_uniform()) return read.offsets.fill(access.lowest - shared_base);
    for (int lane = 0; lane < warp_size; ++lane)
      read.offsets[lane] = access.memory.addresses[lane] - shared_base;
    return;
  } else if (shared.deferred_hull.overlaps(access)) {
    // A later read must not be replaced by an earlier one.
    enter_deferred(shared, block);
  }
  Current current{&access, block, true, record, block.warps[record.warp()].synced_at};
  check_lanes(shared.history, current, access.shared);
}

void RaceCheck::enter_deferred(SharedHistory& shared, const BlockOrder& block) {
  for (const DeferredRead& read : shared.deferred) {
    const std::uint32_t synced_at = block.warps[read.record.warp()].synced_at;
    Current current{nullptr, block, true, read.record, std::min(synced_at, read.record.time)};
    for_lanes(read.record.lanes, [&](int lane) {
      const std::uint64_t address = shared_base + read.offsets[lane];
      HistoryPage& page = shared.history.page(address, read.shift);
      current.record.lanes = lane_bit(lane);
      for (int part = 0; part < 1 << (read.shift - page.shift); ++part)
        remember_read(page, page.granule_at(address) + part, current);
    });
  }
  shared.deferred.clear();
  shared.deferred_hull = {};
}

void RaceCheck::check_lanes(AccessHistory& history, Current& current, Lanes lanes) {
  const Access& access = *current.access;
  const int shift = std::countr_zero(static_cast<unsigned>(access.width));
  const Touch touch = current.record.touch();
  access.for_addresses(lanes, [&](Lanes run, std::uint64_t address) {
    HistoryPage& page = history.page(address, shift);
    const std::size_t first = page.granule_at(address);
    const std::size_t end = first + (std::size_t{1} << (shift - page.shift));
    current.record.lanes = run;
    current.address = address;
    if (touch < Touch::write) {
      for (std::size_t granule = first; granule < end; ++granule) {
        if (!page.writes.empty() && !current.is_after(page.writes[granule]))
          check_read(page, granule, current);
        remember_read(page, granule, current);
      }
      return;
    }
    const std::uint32_t digest =
        touch == Touch::write ? digest_of_store(access.done, first_lane(run)) : 0;
    if (!std::has_single_bit(run)) check_within_warp(page, current, digest);
    for (std::size_t granule = first; granule < end; ++granule)
      check_write(page, granule, current, digest);
  });
}

// If two threads have read a granule and nothing orders them, two are kept, as far apart as can be.
inline void RaceCheck::remember_read(HistoryPage& page, std::size_t granule,
                                     const Current& current) {
  const Record& read = current.record;
  for (std::vector<Record>& plane : page.reads) {
    if (plane.empty()) plane.resize(page.granules());
    Record& kept = plane[granule];
    if (current.is_after(kept) || (kept.same_warp(read) && (kept.lanes & ~read.lanes) == 0)) {
      kept = read;
      return;
    }
    if (kept.what == read.what && kept.time == read.time && kept.block == read.block) {
      kept.lanes |= read.lanes;
      return;
    }
  }
  Record& older = page.reads[0][granule];
  Record& newer = page.reads[1][granule];
  if (newer.block != read.block || (older.same_warp(read) && !newer.same_warp(read))) older = newer;
  newer = read;
}

std::optional<RaceCheck::LanePair> RaceCheck::find_race(const Record& earlier,
                                                        const Current& current) {
  const Record& later = current.record;
  if (current.is_after(earlier) ||
      (earlier.lanes == later.lanes && std::has_single_bit(later.lanes) &&
       earlier.same_warp(later)) ||
      !need_order(earlier, later, current.is_shared))
    return std::nullopt;
  // Only a plain read can be answered from a cache that is older than the flag.
  const bool with_seen = later.touch() != Touch::read;
  for (Lanes lanes = later.lanes; lanes != 0; lanes &= lanes - 1) {
    const int lane = first_lane(lanes);
    if (const Lanes racing =
            HappensBefore::unordered(earlier.epoch(), current.block, later.warp(), lane, with_seen))
      return LanePair{first_lane(racing), lane};
  }
  return std::nullopt;
}

// A strong write is ordered before whatever follows a strong read of it, even with no fence.
bool RaceCheck::has_observed_write(const HistoryPage& page, std::size_t granule,
                                   const Current& current) {
  if (!page.writes[granule].is_strong() || current.record.is_strong()) return false;
  Lanes unaware = current.record.lanes;
  for (const std::vector<Record>& plane : page.reads) {
    if (plane.empty() || plane[granule].touch() != Touch::strong_read) continue;
    const Epoch read = plane[granule].epoch();
    for_lanes(unaware, [&](int lane) {
      if (HappensBefore::unordered(read, current.block, current.record.warp(), lane, true) !=
          read.lanes)
        unaware &= ~lane_bit(lane);
    });
  }
  return unaware == 0;
}

void RaceCheck::check_read(const HistoryPage& page, std::size_t granule, const Current& current) {
  const Record& write = page.writes[granule];
  // Lanes that wrote together have been compared, and each may read what it wrote itself.
  if (write.same_warp(current.record) && (current.record.lanes & ~write.lanes) == 0) return;
  const std::optional<LanePair> lanes = find_race(write, current);
  if (lanes && !has_observed_write(page, granule, current))
    report(cause_of(write, *lanes, current), write, *lanes, current);
}

void RaceCheck::check_within_warp(const HistoryPage& page, const Current& current,
                                  std::uint32_t digest) {
  const Record& write = current.record;
  if (write.touch() != Touch::write && write.touch() != Touch::update) return;
  const Lanes others = write.lanes & (write.lanes - 1);
  Lanes differing = 0;
  for_lanes(write.touch() == Touch::write ? others : 0, [&](int lane) {
    if (digest_of_store(current.access->done, lane) != digest) differing |= lane_bit(lane);
  });
  const Race::Cause cause = has_just_read(page, page.granule_at(current.address), write)
                                ? Race::Cause::read_modify_write
                            : differing != 0 ? Race::Cause::same_warp
                                             : Race::Cause::same_value;
  report(cause, write, {first_lane(write.lanes), first_lane(differing != 0 ? differing : others)},
         current);
}

inline void RaceCheck::check_write(HistoryPage& page, std::size_t granule, const Current& current,
                                   std::uint32_t digest) {
  if (page.writes.empty()) page.writes.resize(page.granules());
  WriteRecord& last = page.writes[granule];
  Record write = current.record;
  bool is_repeat = false;
  if (!current.is_after(last)) {
    const std::optional<LanePair> lanes = find_race(last, current);
    if (lanes && !has_observed_write(page, granule, current)) {
      is_repeat =
          last.touch() == Touch::write && write.touch() == Touch::write && last.digest == digest;
      Race::Cause cause = cause_of(last, *lanes, current);
      // In a block, a read and a later line's write are more often a swap that lacks a barrier.
      if (cause <= Race::Cause::other_block &&
          has_just_read(page, granule, write, cause != Race::Cause::other_block))
        cause = Race::Cause::read_modify_write;
      report(is_repeat ? Race::Cause::same_value : cause, last, *lanes, current);
      if (is_repeat && last.same_warp(write) && last.time == write.time) write.lanes |= last.lanes;
    }
  }
  for (std::vector<Record>& plane : page.reads) {
    if (plane.empty() || plane[granule].lanes == 0) continue;
    Record& read = plane[granule];
    if (const std::optional<LanePair> lanes = is_repeat ? std::nullopt : find_race(read, current))
      report(cause_of(read, *lanes, current), read, *lanes, current);
    // A strong read stays only while it is a read of the last write.
    if (!write.is_strong() || read.is_strong()) read = {};
  }
  // The last lane's atomic has observed those of the others.
  if (write.touch() >= Touch::atomic) write.lanes = std::bit_floor(write.lanes);
  last = {write, digest};
}

Race::Cause RaceCheck::cause_of(const Record& earlier, LanePair lanes,
                                const Current& current) const {
  const Record& later = current.record;
  const bool are_strong = earlier.is_strong() && later.is_strong();
  const Lanes unseen =
      HappensBefore::unordered(earlier.epoch(), current.block, later.warp(), lanes.later, true);
  if (!has_lane(unseen, lanes.earlier))
    return order_.has_block_fence() && earlier.block != later.block ? Race::Cause::block_fence
                                                                    : Race::Cause::no_reader_fence;
  if (earlier.same_warp(later))
    return are_strong ? Race::Cause::volatile_in_warp : Race::Cause::same_warp;
  if (earlier.block == later.block) return Race::Cause::same_block;
  if (are_strong && (earlier.has_block_scope() || later.has_block_scope()))
    return Race::Cause::block_atomic;
  return order_.has_block_fence() ? Race::Cause::block_fence : Race::Cause::other_block;
}

void RaceCheck::report(Race::Cause cause, const Record& earlier, LanePair lanes,
                       const Current& current) {
  const Executed& done = current.access->done;
  if (cause == Race::Cause::same_value && reporter_.in_library(*done.instruction)) return;
  // thrust::unique compacts in place. A block overwrites what earlier ones have read once it has
  // their counts, which depend on those reads, so the library uses no fence.
  if (reporter_.is_library_kernel() && reporter_.in_library(*done.instruction) &&
      kernel_.may_communicate && earlier.touch() == Touch::read &&
      earlier.block < current.record.block)
    return;
  if (cause != Race::Cause::same_value && earlier.block == current.record.block &&
      reporter_.has_diverged(done.warp->block->index))
    cause = Race::Cause::divergent_barrier;
  const Actor other{earlier.block, earlier.warp() * warp_size + lanes.earlier,
                    sites_[earlier.site()]};
  report_race(reporter_,
              {cause,
               {other, earlier.touch()},
               {actor_of(done, lanes.later), current.record.touch()},
               current.address,
               current.access->width,
               done.warp->block->barriers},
              kernel_.may_communicate);
}

}  // namespace warpwalk::ptx::check
