// A framework never tells the driver of its arrays. So one begins where a kernel or a copy is
// given a pointer, reaches as far as its bytes are written, and ends when another is written over
// it.
#include "app/sources/recordings/program/pooled_arrays.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "app/sources/recordings/program/buffer_types.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

/// JAX aligns its arrays so, and PyTorch and CuPy to twice that.
constexpr std::uint64_t pool_alignment = 256;
constexpr int most_pooled_arrays = 15'000;

/// Finds where bytes differ between two moments, and reads as few pages as it can.
class PageScanner {
 public:
  explicit PageScanner(const ProgramRecording& recording) : recording_(recording) {}

  /// Just past the last byte of [begin, end) that `pieces` changed at `moment`; else `begin`.
  std::uint64_t last_change(int allocation, std::span<const format::Piece> pieces, Moment moment,
                            std::uint64_t begin, std::uint64_t end) {
    for (auto piece = pieces.rbegin(); piece != pieces.rend(); ++piece) {
      const std::uint64_t first = std::max(begin, piece->offset);
      const std::uint64_t last = std::min(end, piece->offset + piece->size);
      if (piece->allocation != allocation || first >= last) continue;
      if (const std::uint64_t found = scan(allocation, moment, true, first, last); found > first)
        return found;
    }
    return begin;
  }

  std::uint64_t last_nonzero(int allocation, Moment moment, std::uint64_t begin,
                             std::uint64_t end) {
    return scan(allocation, moment, false, begin, end);
  }

 private:
  static constexpr std::uint64_t page_bytes = StoredBytes::page_bytes;
  static constexpr int most_pages = 1 << 15;

  std::uint64_t scan(int allocation, Moment moment, bool compares, std::uint64_t begin,
                     std::uint64_t end) {
    const std::byte fill{recording_.allocations[allocation]->fill};
    while (end > begin) {
      const std::uint64_t first = std::max(begin, (end - 1) / page_bytes * page_bytes);
      if (++pages_ > most_pages) return end;
      before_.assign(end - first, std::byte{0});
      after_.resize(end - first);
      try {
        if (compares) recording_.bytes.read(allocation, moment - 1, first, before_, progress_);
        recording_.bytes.read(allocation, moment, first, after_, progress_);
      } catch (const BadInput&) {
        return end;  // The damage is reported if the array is looked at.
      }
      // A zero in a page that is seen for the first time is no sign of an array.
      for (std::uint64_t at = before_ == after_ ? 0 : end - first; at-- > 0;) {
        if (before_[at] != after_[at] && (before_[at] != fill || after_[at] != std::byte{0}))
          return first + at + 1;
      }
      end = first;
    }
    return begin;
  }

  const ProgramRecording& recording_;
  Progress progress_;
  std::vector<std::byte> before_;
  std::vector<std::byte> after_;
  int pages_ = 0;
};

/// What one call does at an offset.
struct PoolUse {
  bool is_given = false;
  std::uint64_t written_end = 0;  ///< 0 if it changes nothing there.
  std::uint64_t copied_end = 0;
  bool was_changed_unseen = false;  ///< By work that is not in the recording.
  int type = 0;                     ///< As `BufferEvidence::kind_of_number` gives it.
};

class Pool {
 public:
  Pool(std::uint64_t size, int& arrays_left) : size_(size), arrays_left_(arrays_left) {}

  struct Array {
    PooledArray found;
    std::uint64_t written_end = 0;
    std::uint64_t copied_end = 0;
    std::uint64_t latest_written_end = 0;
    int latest_write = 0;
    int type = 0;
  };

  const std::map<std::uint64_t, std::size_t>& live() const { return live_; }

  /// Null if the offset lies inside another array, or there are too many.
  Array* take(int call, std::uint64_t offset, const PoolUse& use) {
    const bool writes = use.written_end > 0;
    Array* array = holder(offset);
    const bool is_inside = array != nullptr && array->found.begin < offset;
    if (is_inside && offset < array->written_end && !writes && !use.was_changed_unseen)
      return nullptr;
    if (array == nullptr || is_inside || use.written_end > array->found.limit ||
        (writes && use.type * array->type != 0 && use.type != array->type))
      array = add(call, offset, std::max(use.written_end, offset + 1));
    if (array == nullptr) return nullptr;
    if (array->type == 0) array->type = use.type;
    array->copied_end = std::max(array->copied_end, use.copied_end);
    if (writes) {
      array->written_end = std::max(array->written_end, use.written_end);
      array->latest_written_end = use.written_end;
      array->latest_write = call;
    }
    return array;
  }

  /// Only a copy gives a length exactly. An array may end in zeros that no step has changed.
  std::vector<PooledArray> finish() const {
    constexpr std::uint64_t granule = 2 * pool_alignment;
    std::vector<PooledArray> all;
    for (const Array& array : arrays_) {
      PooledArray found = array.found;
      const std::uint64_t used = std::max({found.end, array.written_end, found.begin + 1});
      const std::uint64_t whole = (used - found.begin + granule - 1) / granule * granule;
      found.end =
          std::min(array.copied_end >= used ? array.copied_end : found.begin + whole, found.limit);
      if (found.life.first < found.life.end) all.push_back(found);
    }
    std::ranges::stable_sort(all, {}, [](const PooledArray& array) { return array.life.first; });
    return all;
  }

 private:
  Array* holder(std::uint64_t offset) {
    const auto after = live_.upper_bound(offset);
    return after != live_.begin() ? &arrays_[std::prev(after)->second] : nullptr;
  }

  void end_life(std::uint64_t begin, int call) {
    arrays_[live_.extract(begin).mapped()].found.life.end = call;
  }

  Array& start(const Array& array) {
    --arrays_left_;
    live_[array.found.begin] = arrays_.size();
    return arrays_.emplace_back(array);
  }

  Array* add(int call, std::uint64_t begin, std::uint64_t end) {
    if (arrays_left_ <= 0) return nullptr;
    while (live_.lower_bound(begin) != live_.lower_bound(end))
      end_life(live_.lower_bound(begin)->first, call);
    if (Array* below = holder(begin); below != nullptr && begin >= below->written_end) {
      below->found.limit = std::min(below->found.limit, begin);
    } else if (below != nullptr && begin >= below->latest_written_end) {
      // Its latest write was already that of a shorter array.
      const Array shorter{{below->found.begin, 0, begin, {below->latest_write}},
                          below->latest_written_end,
                          0,
                          below->latest_written_end,
                          below->latest_write,
                          below->type};
      end_life(shorter.found.begin, shorter.latest_write);
      start(shorter);
    } else if (below != nullptr) {
      end_life(below->found.begin, call);
    }
    const auto next = live_.upper_bound(begin);
    return &start({{begin, 0, next != live_.end() ? next->first : size_, {call}}});
  }

  std::uint64_t size_;
  int& arrays_left_;
  std::vector<Array> arrays_;
  std::map<std::uint64_t, std::size_t> live_;  ///< By offset.
};

class PoolFinder {
 public:
  explicit PoolFinder(const ProgramRecording& recording)
      : recording_(recording), scanner_(recording) {}

  std::map<int, std::vector<PooledArray>> find() {
    for (; call_ < recording_.call_count(); ++call_)
      std::visit([this](const auto& call) { take(call); }, recording_.calls[call_]);
    std::map<int, std::vector<PooledArray>> found;
    for (const auto& [allocation, pool] : pools_) found[allocation] = pool.finish();
    return found;
  }

 private:
  using Uses = std::map<std::uint64_t, PoolUse>;

  Pool* pool_of(int allocation) {
    if (allocation < 0 || !is_divisible(recording_, allocation)) return nullptr;
    return &pools_.try_emplace(allocation, recording_.allocations[allocation]->size, arrays_left_)
                .first->second;
  }

  /// A change belongs to the pointer below it, if all arrays between them have changed too.
  void take_changes(int allocation, Uses uses, std::span<const format::Piece> before,
                    std::span<const format::Piece> after) {
    Pool* const pool = pool_of(allocation);
    if (pool == nullptr) return;
    uses[0];
    for (const auto& [begin, index] : pool->live()) uses[begin];
    PoolUse* writer = nullptr;
    for (auto use = uses.begin(); use != uses.end(); ++use) {
      const std::uint64_t begin = use->first;
      const std::uint64_t end = std::next(use) != uses.end()
                                    ? std::next(use)->first
                                    : recording_.allocations[allocation]->size;
      const std::uint64_t last =
          scanner_.last_change(allocation, after, moment_after(call_), begin, end);
      if (use->second.is_given) {
        writer = &use->second;
        writer->was_changed_unseen =
            scanner_.last_change(allocation, before, moment_before(call_), begin, end) > begin;
      }
      if (last == begin) writer = nullptr;
      if (last > begin) (writer != nullptr ? *writer : use->second).written_end = last;
    }
    // From the top, so that each array's limit is known when its bytes are looked for.
    for (auto use = uses.rbegin(); use != uses.rend(); ++use) {
      if (!use->second.is_given && use->second.written_end == 0) continue;
      Pool::Array* const array = pool->take(call_, use->first, use->second);
      if (array == nullptr) continue;
      const bool is_unseen = array->written_end == 0 && array->found.end == 0;
      if (is_unseen || use->second.was_changed_unseen) {
        array->found.end =
            std::max(array->found.end, scanner_.last_nonzero(allocation, moment_before(call_),
                                                             use->first, array->found.limit));
      }
    }
  }

  void take(const format::Launch& launch) {
    const LaunchFacts& facts = recording_.launches.at(call_);
    std::map<int, Uses> uses;
    for (const format::Reach& reach : launch.reach) uses[reach.allocation];
    for (const GivenPointer& pointer : facts.pointers) {
      if (pointer.offset % pool_alignment != 0) continue;
      BufferEvidence evidence;
      evidence.offer_argument(launch, *facts.code, pointer.argument_offset, 0);
      uses[pointer.allocation][pointer.offset] = {.is_given = true,
                                                  .type = evidence.kind_of_number()};
    }
    for (auto& [allocation, each] : uses) {
      if (each.empty()) each[0].is_given = true;
      take_changes(allocation, std::move(each), launch.before, launch.after);
    }
  }

  void take_copied(const format::Range& range, std::uint64_t bytes, bool is_written) {
    Pool* const pool = pool_of(range.allocation);
    if (pool == nullptr || bytes == 0 || range.offset % pool_alignment != 0) return;
    const std::uint64_t end = range.offset + bytes;
    pool->take(call_, range.offset, {true, is_written ? end : 0, end});
  }

  void take(const format::Transfer& transfer) {
    if (transfer.kind < format::Transfer::Kind::host) {
      take_copied(transfer.from, span_bytes(transfer, transfer.from, transfer.from_pitch), false);
      take_copied(transfer.to, span_bytes(transfer, transfer.to, transfer.to_pitch), true);
      return;
    }
    std::optional<int> latest;
    for (const format::Piece& piece : transfer.pieces) {
      if (std::exchange(latest, piece.allocation) != piece.allocation)
        take_changes(piece.allocation, {}, {}, transfer.pieces);
    }
  }

  void take(const auto& /*call*/) {}

  const ProgramRecording& recording_;
  PageScanner scanner_;
  std::map<int, Pool> pools_;
  int arrays_left_ = most_pooled_arrays;
  int call_ = 0;
};

}  // namespace

bool is_divisible(const ProgramRecording& recording, int allocation) {
  const format::Allocate& call = *recording.allocations[allocation];
  return recording.ran_on_gpu() && call.name.empty() && call.pitch == 0 && call.size > 0 &&
         call.kind <= format::Allocate::Kind::pinned;
}

std::map<int, std::vector<PooledArray>> find_pooled_arrays(const ProgramRecording& recording) {
  const std::string_view program = recording.head.program;
  const bool is_python = program.substr(program.rfind('/') + 1).starts_with("python") ||
                         std::ranges::any_of(recording.files, [](const SourceFile& file) {
                           return file.path.ends_with(".py");
                         });
  if (!is_python) return {};
  return PoolFinder(recording).find();
}

}  // namespace warpwalk
