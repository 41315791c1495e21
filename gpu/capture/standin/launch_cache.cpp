// The first run of a launch tells which allocations it uses. A later one keeps their bytes.
#include "gpu/capture/standin/launch_cache.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstring>
#include <type_traits>

namespace warpwalk::standin {
namespace {

constexpr std::size_t most_cached_launches = 64;
constexpr std::uint64_t most_cached_bytes = 256 << 20;
/// A launch that does less than an instruction for this many bytes is quicker to interpret again.
constexpr std::uint64_t bytes_per_instruction = 16;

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

bool LaunchCache::is_worth_keeping(const ptx::LaunchResult& result) const {
  std::uint64_t size = 0;
  for (const ptx::AllocationUse& use : result.uses)
    size +=
        memory_.with_id(use.id).size + (use.written() ? use.written_end - use.written_begin : 0);
  if (result.fault || size / bytes_per_instruction > result.thread_instructions) return false;
  for (const auto& [key, entry] : entries_) {
    for (const Contents& contents : entry.before) size += contents.bytes.size();
    for (const Contents& contents : entry.after) size += contents.bytes.size();
  }
  return size <= most_cached_bytes;
}

bool LaunchCache::still_holds(const std::vector<Contents>& all) {
  return std::ranges::all_of(all, [&](const Contents& kept) {
    return std::memcmp(memory_.with_id(kept.id).bytes, kept.bytes.data(), kept.bytes.size()) == 0;
  });
}

LaunchCache::Contents LaunchCache::contents_of(int id, std::uint64_t begin, std::uint64_t end) {
  const std::byte* bytes = memory_.with_id(id).bytes;
  return {id, begin, {bytes + begin, bytes + end}};
}

TimedResult LaunchCache::run(const ptx::KernelLaunch& launch, const ptx::RunOptions& options) {
  Entry& entry = entry_of(launch);
  if (!entry.before.empty() && still_holds(entry.before)) {
    for (const Contents& written : entry.after)
      std::memcpy(memory_.with_id(written.id).bytes + written.offset, written.bytes.data(),
                  written.bytes.size());
    return entry.result;
  }
  entry.before.clear();
  entry.after.clear();
  // A simulation repeats its launches on new data, so try ever less often.
  std::vector<Contents> before;
  if (std::has_single_bit(entry.misses++) && is_worth_keeping(entry.result)) {
    for (const ptx::AllocationUse& use : entry.result.uses)
      before.push_back(contents_of(use.id, 0, memory_.with_id(use.id).size));
  }
  const auto start = std::chrono::steady_clock::now();
  entry.result = {ptx::run(launch, options)};
  entry.result.nanoseconds =
      std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  const std::vector<ptx::AllocationUse>& uses = entry.result.uses;
  if (!entry.result.fault &&
      std::ranges::equal(before, uses, {}, &Contents::id, &ptx::AllocationUse::id)) {
    entry.before = std::move(before);
    for (const ptx::AllocationUse& use : uses) {
      if (use.written())
        entry.after.push_back(contents_of(use.id, use.written_begin, use.written_end));
    }
  }
  return entry.result;
}

}
