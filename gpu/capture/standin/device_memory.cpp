// Places allocations far apart in a range that the host cannot access, and notices the host's
// writes to those that it can.
#include "gpu/capture/standin/device_memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "gpu/base/format.hpp"

namespace warpwalk::standin {
namespace {

/// Only a hint. The same addresses in each run give the same results.
constexpr std::uint64_t preferred_region = std::uint64_t{0x20} << 40;
constexpr std::uint64_t region_bytes = std::uint64_t{4} << 40;
/// Empty at each end, so that a wild 32-bit index of a small type stays in the region.
constexpr std::uint64_t region_margin = std::uint64_t{256} << 30;
constexpr std::uint64_t allocation_gap = 4 * ptx::AddressSpace::tolerated_distance;
constexpr std::uint64_t byte_alignment = 256;
constexpr std::size_t most_freed = 4096;
constexpr int reserving = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

std::uint64_t reserve_region() {
  const void* region =
      mmap(reinterpret_cast<void*>(preferred_region), region_bytes, PROT_NONE, reserving, -1, 0);
  if (region == MAP_FAILED) {
    throw Unavailable(
        "There is no room for the device's addresses. Remove the limit on virtual memory, with "
        "ulimit -v unlimited.");
  }
  return address_of(region);
}

/// Null if there is no memory.
std::byte* make_bytes(const Allocation& allocation) {
  void* bytes = allocation.pointer();
  if (allocation.storage == Allocation::Storage::registered) return static_cast<std::byte*>(bytes);
  if (allocation.storage == Allocation::Storage::hidden) {
    bytes = std::aligned_alloc(byte_alignment, round_up(allocation.size, byte_alignment));
  } else if (mprotect(bytes, allocation.size, PROT_READ | PROT_WRITE) != 0) {
    bytes = nullptr;
  }
  if (bytes != nullptr) std::memset(bytes, allocation.fill, allocation.size);
  return static_cast<std::byte*>(bytes);
}

/// The range from the first byte that differs to the last; empty if none does.
std::pair<std::uint64_t, std::uint64_t> changed_range(const Allocation& allocation) {
  constexpr std::uint64_t stride = 4096;
  const std::byte* now = allocation.bytes;
  const std::byte* before = allocation.recorded.data();
  std::uint64_t begin = 0;
  std::uint64_t end = allocation.size;
  while (end - begin > stride && std::memcmp(now + begin, before + begin, stride) == 0)
    begin += stride;
  while (end - begin > stride &&
         std::memcmp(now + end - stride, before + end - stride, stride) == 0)
    end -= stride;
  while (begin < end && now[begin] == before[begin]) ++begin;
  while (begin < end && now[end - 1] == before[end - 1]) --end;
  return {begin, end};
}

}

std::string Allocation::title() const {
  if (!name.empty()) return name;
  return place.line > 0 ? fmt::format("the allocation of line {}", place.line) : "an allocation";
}

std::string Allocation::freeing() const {
  return freed_at.line > 0 ? fmt::format("{}, which was freed at line {}", title(), freed_at.line)
                           : fmt::format("{}, which has been freed", title());
}

DeviceMemory::DeviceMemory(Recording& recording)
    : recording_(recording),
      region_(reserve_region()),
      next_(region_ + region_margin),
      total_bytes_(sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE)) {}

std::uint64_t DeviceMemory::next_address(std::uint64_t size) {
  const std::uint64_t span = round_up(size, allocation_gap) + allocation_gap;
  for (std::uint64_t tried = 0; tried < region_bytes; tried += allocation_gap) {
    if (next_ + span > region_ + region_bytes - region_margin) next_ = region_ + region_margin;
    if (!overlaps_any(next_ - allocation_gap, span + allocation_gap))
      return std::exchange(next_, next_ + span);
    next_ += allocation_gap;
  }
  throw CallError(cudaErrorMemoryAllocation,
                  "The program has too many allocations at once. Make fewer and larger ones.");
}

Allocation& DeviceMemory::allocate(Allocation wanted) {
  if (wanted.storage != Allocation::Storage::registered) {
    if (wanted.size <= free_bytes()) {
      wanted.address = next_address(wanted.size);
      wanted.bytes = make_bytes(wanted);
    }
    if (wanted.bytes == nullptr) {
      const bool is_negative = static_cast<std::int64_t>(wanted.size) < 0;
      throw CallError(cudaErrorMemoryAllocation,
                      is_negative
                          ? "The size is negative. Look for an int that has overflowed."
                          : fmt::format("It asks for {}, and {} is free. Use a smaller size, "
                                        "or free what is no longer needed.",
                                        format_bytes(wanted.size), format_bytes(free_bytes())));
    }
    used_bytes_ += wanted.size;
  } else {
    wanted.bytes = make_bytes(wanted);
  }
  ++generation_;
  wanted.id = next_id_++;
  Allocation& made = allocations_.emplace(wanted.id, std::move(wanted)).first->second;
  space_.add({.id = made.id, .address = made.address, .size = made.size, .bytes = made.bytes});
  if (made.kind == MemoryKind::pinned) {
    unexposed_.insert(made.id);
  } else {
    start_recording(made);
  }
  return made;
}

void DeviceMemory::start_recording(Allocation& allocation) {
  allocation.number = recording_.allocate(allocation);
  if (allocation.number < 0 || allocation.storage == Allocation::Storage::hidden) return;
  allocation.recorded.assign(allocation.size, std::byte{allocation.fill});
  host_writable_.insert(allocation.id);
}

void DeviceMemory::release(Allocation& allocation, Place place) {
  if (allocation.number >= 0) recording_.add(format::Free{allocation.number, place});
  ++generation_;
  const int id = allocation.id;
  for (std::set<int>* ids : {&unexposed_, &host_writable_, &initialized_}) ids->erase(id);
  if (allocation.storage == Allocation::Storage::registered) {
    space_.remove(allocation.address);
    allocations_.erase(id);
    return;
  }
  if (allocation.storage == Allocation::Storage::hidden) {
    std::free(allocation.bytes);
  } else {
    // Gives the pages back, and makes a later access a fault.
    madvise(allocation.bytes, allocation.size, MADV_DONTNEED);
    mprotect(allocation.bytes, allocation.size, PROT_NONE);
  }
  used_bytes_ -= allocation.size;
  allocation.bytes = nullptr;
  allocation.recorded = std::vector<std::byte>();
  allocation.freed_at = place;
  space_.mark_freed(allocation.address);
  freed_.push_back(id);
  if (freed_.size() <= most_freed) return;
  space_.remove(with_id(freed_.front()).address);
  allocations_.erase(freed_.front());
  freed_.pop_front();
}

void DeviceMemory::release_all(Place place) {
  std::vector<int> live;
  for (const ptx::Allocation& entry : space_.allocations()) {
    if (!entry.is_freed) live.push_back(entry.id);
  }
  for (const int id : live) {
    if (!with_id(id).is_variable) release(with_id(id), place);
  }
}

void DeviceMemory::set_tolerance(std::uint64_t tolerance) {
  const ptx::AddressSpace before = std::exchange(space_, ptx::AddressSpace(tolerance));
  for (const ptx::Allocation& allocation : before.allocations()) space_.add(allocation);
}

Allocation* DeviceMemory::find(std::uint64_t address) {
  const ptx::Allocation* found = space_.find(address);
  return found != nullptr ? &with_id(found->id) : nullptr;
}

Allocation* DeviceMemory::find_near(std::uint64_t address) {
  const ptx::Allocation* found = space_.find_near(address);
  return found != nullptr ? &with_id(found->id) : nullptr;
}

bool DeviceMemory::overlaps_any(std::uint64_t address, std::uint64_t size) const {
  const auto& all = space_.allocations();
  const auto next = std::ranges::lower_bound(all, address, {}, &ptx::Allocation::address);
  return space_.find(address) != nullptr || (next != all.end() && next->address - address < size);
}

bool DeviceMemory::is_device_address(std::uint64_t address) const {
  return address - region_ < region_bytes;
}

void DeviceMemory::expose_pointed_to(std::span<const std::byte> bytes) {
  if (unexposed_.empty()) return;
  std::uint64_t lowest = UINT64_MAX;
  std::uint64_t highest = 0;
  for (const int id : unexposed_) {
    lowest = std::min(lowest, with_id(id).address);
    highest = std::max(highest, with_id(id).address + with_id(id).size);
  }
  std::uint64_t word = 0;
  for (std::size_t at = 0; at + sizeof word <= bytes.size(); at += sizeof word) {
    std::memcpy(&word, bytes.data() + at, sizeof word);
    if (word < lowest || word >= highest) continue;
    if (Allocation* target = find(word)) expose(*target);
  }
}

void DeviceMemory::expose(Allocation& pinned) {
  if (unexposed_.erase(pinned.id) == 0) return;
  start_recording(pinned);
  if (pinned.number >= 0) record_host_step(pinned, 0, pinned.size);
}

void DeviceMemory::record_host_step(Allocation& allocation, std::uint64_t begin,
                                    std::uint64_t end) {
  format::Transfer step{.kind = format::Transfer::Kind::host,
                        .name = "host",
                        .to = {allocation.number, begin, end - begin},
                        .from = {-1, 0, end - begin},
                        .pieces = save_initialized()};
  save(allocation, begin, end, step.pieces);
  recording_.add(step);
  const std::uint64_t aligned = begin / sizeof(void*) * sizeof(void*);
  expose_pointed_to({allocation.bytes + aligned, allocation.bytes + end});
}

void DeviceMemory::record_host_changes(Allocation& allocation) {
  if (!recording_.keeps_steps() || !host_writable_.contains(allocation.id)) return;
  const auto [begin, end] = changed_range(allocation);
  if (begin == end) return;
  // The host wrote whole values, even if a byte at either end has stayed the same.
  const std::uint64_t unit = allocation.dtype.empty() ? 8 : allocation.dtype.back() - '0';
  record_host_step(allocation, begin / unit * unit, std::min(round_up(end, unit), allocation.size));
}

void DeviceMemory::record_host_changes() {
  for (const int id : host_writable_) record_host_changes(with_id(id));
}

void DeviceMemory::mark_initialized(Allocation& allocation) {
  initialized_.insert(allocation.id);
  if (!allocation.recorded.empty())
    std::memcpy(allocation.recorded.data(), allocation.bytes, allocation.size);
}

std::vector<format::Piece> DeviceMemory::save_initialized() {
  std::vector<format::Piece> pieces;
  for (const int id : std::exchange(initialized_, {})) {
    const Allocation& allocation = with_id(id);
    // The host may have written to a managed variable since.
    const std::byte* bytes =
        allocation.recorded.empty() ? allocation.bytes : allocation.recorded.data();
    recording_.save(allocation.number, {bytes, allocation.size}, 0, allocation.size, pieces);
  }
  return pieces;
}

void DeviceMemory::save(Allocation& allocation, std::uint64_t begin, std::uint64_t end,
                        std::vector<format::Piece>& pieces) {
  if (allocation.number < 0) return;
  recording_.save(allocation.number, {allocation.bytes, allocation.size}, begin, end, pieces);
  if (!allocation.recorded.empty())
    std::memcpy(allocation.recorded.data() + begin, allocation.bytes + begin, end - begin);
}

}
