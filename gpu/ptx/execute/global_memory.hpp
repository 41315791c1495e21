// One core's accesses to global memory: what it has used, and how to undo a run on several cores.
#pragma once

#include <array>
#include <atomic>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "gpu/ptx/interpreter.hpp"

namespace warpwalk::ptx {

/// The pages of one allocation as they were before several cores began to write it.
class SavedPages {
 public:
  explicit SavedPages(const Allocation& allocation);

  /// Any thread may call it, before it writes this byte.
  void save(std::uint64_t offset) {
    if (!is_saved_[offset / page_bytes].load(std::memory_order_acquire)) copy(offset / page_bytes);
  }
  void restore() const;

 private:
  static constexpr std::uint64_t page_bytes = 1 << 16;

  void copy(std::uint64_t page);

  const Allocation& allocation_;
  std::vector<std::atomic<bool>> is_saved_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::vector<std::byte>> pages_;
};

/// What the cores of one launch share.
struct SharedRun {
  std::mutex mutex;
  std::map<const Allocation*, SavedPages> saved;
  /// The ids that the first blocks wrote. Only reads of these are noted word by word.
  std::vector<int> likely_written;
};

/// A bit for each 4 bytes of an allocation. Its pages cost nothing until they are touched.
class WordSet {
 public:
  WordSet() = default;
  explicit WordSet(std::uint64_t bytes);

  explicit operator bool() const { return bits_ != nullptr; }
  void add(const std::uint64_t* offsets, Lanes lanes, int width);
  /// Whether both have a word within these bytes.
  bool meets(const WordSet& other, std::uint64_t begin, std::uint64_t end) const;

 private:
  std::unique_ptr<std::uint64_t, decltype(&std::free)> bits_{nullptr, std::free};
};

class GlobalMemory {
 public:
  struct Use : AllocationUse {
    const Allocation* allocation = nullptr;
    // Only while several cores run.
    SavedPages* saved = nullptr;
    WordSet read_words;
    WordSet written_words;
  };

  /// `shared` is null on one core.
  GlobalMemory(const AddressSpace& space, SharedRun* shared) : space_(space), shared_(shared) {}

  /// The live allocation that holds this byte, or null. Accesses with one `hint` tend to agree.
  Use* find(std::uint64_t address, int hint) {
    Use*& recent = recent_[hint % recent_.size()];
    if (recent == nullptr || !recent->allocation->contains(address)) recent = look_up(address);
    return recent;
  }
  /// Call these before the access. `offsets` has one for each lane.
  static void note_read(Use& use, const std::uint64_t* offsets, Lanes lanes, int width) {
    use.read = true;
    if (use.read_words) use.read_words.add(offsets, lanes, width);
  }
  void note_write(Use& use, const std::uint64_t* offsets, Lanes lanes, int width);

  /// Whether the other core has used, or may have, a word that this one has written.
  bool disturbs(const GlobalMemory& other) const;
  /// Merges its uses into a list that is sorted by id.
  void add_uses(std::vector<AllocationUse>& uses) const;

 private:
  Use* look_up(std::uint64_t address);

  const AddressSpace& space_;
  SharedRun* shared_;
  std::map<const Allocation*, Use> uses_;
  std::array<Use*, 64> recent_{};
};

}  // namespace warpwalk::ptx
