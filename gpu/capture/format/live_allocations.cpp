// Keeps allocations sorted by address, and finds those that words of memory point to.
#include "gpu/capture/format/live_allocations.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_set>

namespace warpwalk::format {
namespace {

/// It looks at low halves too, so that the compiler can vectorize it.
bool has_half_within(std::span<const std::byte> bytes, std::uint32_t lowest,
                     std::uint32_t highest) {
  std::uint32_t count = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof count) {
    std::uint32_t half = 0;
    std::memcpy(&half, &bytes[at], sizeof half);
    count += half - lowest <= highest - lowest ? 1 : 0;
  }
  return count > 0;
}

}  // namespace

LiveAllocation& LiveAllocations::add(const Allocate& call, const void* owner) {
  const std::uint64_t end = call.address + call.size;
  if (const LiveAllocation* first = find(call.address)) free(first->call.address);
  for (auto next = by_address_.lower_bound(call.address);
       next != by_address_.end() && next->first < end;)
    free((next++)->first);
  for (std::uint64_t high = call.address >> 32; high <= end >> 32 && high < high_halves; ++high) {
    has_high_half_[high] = true;
    lowest_high_half_ = std::min<std::uint32_t>(lowest_high_half_, high);
    highest_high_half_ = std::max<std::uint32_t>(highest_high_half_, high);
  }
  LiveAllocation& added = by_address_[call.address] = {call, owner};
  added.call.process = process_;
  added.call.fill = unknown_byte;
  // Writes are not all seen, so no read can be called a read of unwritten memory.
  added.call.is_written = true;
  return added;
}

void LiveAllocations::free(std::uint64_t address, Place place) {
  const auto node = by_address_.extract(address);
  if (node && node.mapped().number >= 0) writer_.add(Free{node.mapped().number, place});
}

void LiveAllocations::free_all_of(const void* owner) {
  for (const LiveAllocation* allocation : all()) {
    if (allocation->owner == owner) free(allocation->call.address);
  }
}

void LiveAllocations::map(std::uint64_t address, std::uint64_t size) {
  const LiveAllocation* before = find(address - 1);
  const LiveAllocation* after = find(address + size);
  const std::uint64_t begin = before && before->is_mapping ? before->call.address : address;
  const std::uint64_t end = after && after->is_mapping ? after->end() : address + size;
  add({.address = begin, .size = end - begin}, nullptr).is_mapping = true;
}

void LiveAllocations::unmap(std::uint64_t address, std::uint64_t size) {
  const LiveAllocation* whole = find(address);
  if (whole == nullptr) return;
  const std::uint64_t begin = whole->call.address;
  const std::uint64_t end = whole->end();
  free(begin);
  if (begin < address) map(begin, address - begin);
  if (address + size < end) map(address + size, end - address - size);
}

LiveAllocation* LiveAllocations::find(std::uint64_t address) {
  auto found = by_address_.upper_bound(address);
  return found != by_address_.begin() && address < (--found)->second.end() ? &found->second
                                                                           : nullptr;
}

LiveAllocation* LiveAllocations::find_target(std::uint64_t pointer) {
  LiveAllocation* const holder = find(pointer);
  return holder != nullptr ? holder : find(pointer - 1);
}

void LiveAllocations::find_targets(std::span<const std::byte> bytes,
                                   std::vector<LiveAllocation*>& targets) {
  std::unordered_set<LiveAllocation*> known;
  const LiveAllocation* latest = nullptr;
  for (std::size_t at = 0; at + sizeof(std::uint64_t) <= bytes.size();
       at += sizeof(std::uint64_t)) {
    constexpr std::size_t batch = 1024;
    if (at % batch == 0 && at + batch <= bytes.size() &&
        !has_half_within(bytes.subspan(at, batch), lowest_high_half_, highest_high_half_)) {
      at += batch - sizeof(std::uint64_t);
      continue;
    }
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, sizeof word);
    if (word == 0 || word >> 32 >= high_halves || !has_high_half_[word >> 32]) continue;
    if (latest != nullptr && word - latest->call.address < latest->call.size) continue;
    LiveAllocation* const target = find_target(word);
    if (target == nullptr) continue;
    if (latest == nullptr) known.insert(targets.begin(), targets.end());
    latest = target;
    if (known.insert(target).second) targets.push_back(target);
  }
}

bool LiveAllocations::overlaps(std::uint64_t address, std::uint64_t size) {
  return find(address) != nullptr ||
         by_address_.lower_bound(address) != by_address_.lower_bound(address + size);
}

std::vector<LiveAllocation*> LiveAllocations::all() {
  std::vector<LiveAllocation*> allocations;
  allocations.reserve(by_address_.size());
  for (auto& [address, allocation] : by_address_) allocations.push_back(&allocation);
  return allocations;
}

int LiveAllocations::number_of(LiveAllocation& allocation) {
  if (allocation.number < 0) allocation.number = writer_.allocate(allocation.call);
  return allocation.number;
}

}  // namespace warpwalk::format
