// Keeps a hash of each allocation that a launch used. From its second run on, when those are known
// beforehand, it keeps the bytes that the launch changed too.
#include "gpu/capture/standin/launch_cache.hpp"

#include <xxhash.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#endif

#include <algorithm>
#include <bit>
#include <chrono>
#include <type_traits>

namespace warpwalk::standin {
namespace {

constexpr std::size_t most_cached_launches = 64;
constexpr std::uint64_t most_cached_bytes = 256 << 20;
/// A launch that does less than an instruction for this many bytes is quicker to interpret again.
constexpr std::uint64_t bytes_per_instruction = 4;

}

LaunchCache::Entry& LaunchCache::entry_of(const ptx::KernelLaunch& launch) {
  std::string key;
  const auto append = [&](const auto& value) {
    key.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  static_assert(std::has_unique_object_representations_v<ptx::LaunchShape>);
  append(address_of(launch.kernel));
  append(launch.shape);
  append(launch.grid_workspace);
  key.append(reinterpret_cast<const char*>(launch.arguments.data()), launch.arguments.size());
  // Whether an access is a fault depends on the allocations that there are.
  if (generation_ != memory_.generation() ||
      (entries_.size() == most_cached_launches && !entries_.contains(key)))
    entries_.clear();
  generation_ = memory_.generation();
  return entries_[key];
}

LaunchCache::Digest LaunchCache::digest_of(int id) {
  const Allocation& allocation = memory_.with_id(id);
  const XXH128_hash_t hash = XXH3_128bits(allocation.bytes, allocation.size);
  return {hash.low64, hash.high64};
}

bool LaunchCache::is_worth_keeping(const ptx::LaunchResult& result) {
  std::uint64_t size = 0;
  for (const ptx::AllocationUse& use : result.uses) size += memory_.with_id(use.id).size;
  return !result.fault && size / bytes_per_instruction <= result.thread_instructions;
}

bool LaunchCache::repeat(const std::vector<Effect>& effects) {
  std::vector<const Effect*> changes;
  for (const Effect& effect : effects) {
    const Digest now = digest_of(effect.use.id);
    // Writing the same values again changes nothing, unless they depend on what was there.
    if (now == effect.after && !(effect.use.read && effect.use.written())) continue;
    if (now != effect.before) return false;
    changes.push_back(&effect);
  }
  for (const Effect* effect : changes)
    std::copy_n(effect->written.data(), effect->written.size(),
                memory_.with_id(effect->use.id).bytes + effect->use.written_begin);
  return !effects.empty();
}

void LaunchCache::keep(Entry& entry, const std::map<int, Digest>& before) {
  std::uint64_t kept = 0;
  for (const auto& [key, other] : entries_) {
    for (const Effect& effect : other.effects) kept += effect.written.size();
  }
  for (const ptx::AllocationUse& use : entry.result.uses) {
    Effect& effect = entry.effects.emplace_back(Effect{use, digest_of(use.id)});
    const auto known = before.find(use.id);
    if (known == before.end()) continue;
    if (known->second != effect.after) {
      kept += use.written_end - use.written_begin;
      if (kept > most_cached_bytes) continue;
      const std::byte* bytes = memory_.with_id(use.id).bytes;
      effect.written.assign(bytes + use.written_begin, bytes + use.written_end);
    }
    effect.before = known->second;
  }
}

TimedResult LaunchCache::run(const ptx::KernelLaunch& launch, const ptx::RunOptions& options) {
  Entry& entry = entry_of(launch);
  if (repeat(entry.effects)) {
    entry.misses = 0;
    return entry.result;
  }
  entry.effects.clear();
  // A simulation repeats its launches on new data, so try ever less often.
  const bool tries = std::has_single_bit(++entry.misses);
  std::map<int, Digest> before;
  if (tries && is_worth_keeping(entry.result)) {
    for (const ptx::AllocationUse& use : entry.result.uses) {
      if (use.written()) before[use.id] = digest_of(use.id);
    }
  }
  const auto start = std::chrono::steady_clock::now();
  entry.result = {ptx::run(launch, options)};
  entry.result.nanoseconds =
      std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  if (tries && is_worth_keeping(entry.result)) keep(entry, before);
  return entry.result;
}

}
