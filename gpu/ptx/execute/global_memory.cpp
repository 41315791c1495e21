// Notes which bytes a core reads and writes, and saves pages before they change.
#include "gpu/ptx/execute/global_memory.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace warpwalk::ptx {
namespace {

/// The bytes of an allocation that 64 bits of a `WordSet` stand for. An aligned access lies in one.
constexpr std::uint64_t group_bytes = 256;

}  // namespace

SavedPages::SavedPages(const Allocation& allocation)
    : allocation_(allocation), is_saved_(allocation.size / page_bytes + 1) {}

void SavedPages::copy(std::uint64_t page) {
  const std::lock_guard lock(mutex_);
  const std::byte* first = allocation_.bytes + page * page_bytes;
  pages_.try_emplace(page, first,
                     first + std::min(page_bytes, allocation_.size - page * page_bytes));
  is_saved_[page].store(true, std::memory_order_release);
}

void SavedPages::restore() const {
  for (const auto& [page, bytes] : pages_)
    std::ranges::copy(bytes, allocation_.bytes + page * page_bytes);
}

WordSet::WordSet(std::uint64_t bytes)
    : bits_(static_cast<std::uint64_t*>(std::calloc(bytes / group_bytes + 2, 8)), std::free) {
  if (bits_ == nullptr) throw std::bad_alloc();
}

void WordSet::add(const std::uint64_t* offsets, Lanes lanes, int width) {
  const std::uint64_t words = (std::uint64_t{1} << (width + 3) / 4) - 1;
  std::uint64_t group = 0;
  std::uint64_t pending = 0;
  for_lanes(lanes, [&](int lane) {
    if (offsets[lane] / group_bytes != group) {
      bits_.get()[group] |= std::exchange(pending, 0);
      group = offsets[lane] / group_bytes;
    }
    pending |= words << offsets[lane] / 4 % 64;
  });
  bits_.get()[group] |= pending;
}

bool WordSet::meets(const WordSet& other, std::uint64_t begin, std::uint64_t end) const {
  for (std::uint64_t group = begin / group_bytes; other && group * group_bytes < end; ++group) {
    if ((bits_.get()[group] & other.bits_.get()[group]) != 0) return true;
  }
  return false;
}

GlobalMemory::Use* GlobalMemory::look_up(std::uint64_t address) {
  const Allocation* allocation = space_.find(address);
  if (allocation == nullptr || allocation->bytes == nullptr || allocation->is_freed) return nullptr;
  const auto [known, is_new] = uses_.try_emplace(allocation);
  Use& use = known->second;
  if (!is_new) return &use;
  use.id = allocation->id;
  use.allocation = allocation;
  if (shared_ != nullptr && std::ranges::binary_search(shared_->likely_written, use.id))
    use.read_words = WordSet(allocation->size);
  return &use;
}

void GlobalMemory::note_write(Use& use, const std::uint64_t* offsets, Lanes lanes, int width) {
  std::uint64_t low = use.written() ? use.written_begin : ~std::uint64_t{0};
  std::uint64_t high = 0;
  for_each_lane(lanes, [&](int lane) {
    low = std::min(low, offsets[lane]);
    high = std::max(high, offsets[lane]);
  });
  use.written_begin = low;
  use.written_end = std::max(use.written_end, high + width);
  if (shared_ == nullptr) return;
  if (use.saved == nullptr) {
    use.written_words = WordSet(use.allocation->size);
    const std::lock_guard lock(shared_->mutex);
    use.saved = &shared_->saved.try_emplace(use.allocation, *use.allocation).first->second;
  }
  use.written_words.add(offsets, lanes, width);
  for_lanes(lanes, [&](int lane) { use.saved->save(offsets[lane]); });
}

bool GlobalMemory::disturbs(const GlobalMemory& other) const {
  return std::ranges::any_of(uses_, [&](const auto& entry) {
    const Use& mine = entry.second;
    const auto found = other.uses_.find(entry.first);
    if (!mine.written() || found == other.uses_.end()) return false;
    const Use& theirs = found->second;
    return (theirs.read && !theirs.read_words) ||
           mine.written_words.meets(theirs.read_words, mine.written_begin, mine.written_end) ||
           mine.written_words.meets(theirs.written_words, mine.written_begin, mine.written_end);
  });
}

void GlobalMemory::add_uses(std::vector<AllocationUse>& uses) const {
  for (const auto& [allocation, use] : uses_) {
    auto known = std::ranges::lower_bound(uses, use.id, {}, &AllocationUse::id);
    if (known == uses.end() || known->id != use.id) known = uses.insert(known, {use.id});
    known->read = known->read || use.read;
    if (!use.written()) continue;
    known->written_begin =
        known->written() ? std::min(known->written_begin, use.written_begin) : use.written_begin;
    known->written_end = std::max(known->written_end, use.written_end);
  }
}

}  // namespace warpwalk::ptx
