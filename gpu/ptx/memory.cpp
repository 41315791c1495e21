// Keeps allocations sorted by address.
#include "gpu/ptx/memory.hpp"

#include <algorithm>

namespace warpwalk::ptx {

void AddressSpace::add(const Allocation& allocation) {
  auto first = std::ranges::lower_bound(allocations_, allocation.address, {}, &Allocation::address);
  auto last = first;
  if (first != allocations_.begin() && first[-1].contains(allocation.address)) --first;
  while (last != allocations_.end() &&
         (allocation.contains(last->address) || last->address == allocation.address))
    ++last;
  allocations_.insert(allocations_.erase(first, last), allocation);
}

void AddressSpace::mark_freed(std::uint64_t address) {
  const auto found = std::ranges::lower_bound(allocations_, address, {}, &Allocation::address);
  if (found == allocations_.end() || found->address != address) return;
  found->is_freed = true;
  found->bytes = nullptr;
}

void AddressSpace::remove(std::uint64_t address) {
  const auto found = std::ranges::lower_bound(allocations_, address, {}, &Allocation::address);
  if (found != allocations_.end() && found->address == address) allocations_.erase(found);
}

const Allocation* AddressSpace::find(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(allocations_, address, {}, &Allocation::address);
  return after != allocations_.begin() && after[-1].contains(address) ? &after[-1] : nullptr;
}

const Allocation* AddressSpace::find_near(std::uint64_t address) const {
  if (const Allocation* holder = find(address)) return holder;
  const auto after = std::ranges::upper_bound(allocations_, address, {}, &Allocation::address);
  const Allocation* nearest = nullptr;
  std::uint64_t least = tolerance_;
  const auto consider = [&](const Allocation& allocation, std::uint64_t distance) {
    if (allocation.is_freed || distance >= least) return;
    nearest = &allocation;
    least = distance;
  };
  if (after != allocations_.begin())
    consider(after[-1], address - after[-1].address - after[-1].size);
  if (after != allocations_.end()) consider(*after, after->address - address);
  return nearest;
}

}  // namespace warpwalk::ptx
