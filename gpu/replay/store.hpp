// The live buffers of a run, and the checkpoints from which they can be restored.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/device/memory.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

/// Checkpoints and live buffers share their memory, so neither saving nor restoring copies. A live
/// buffer moves to a copy of its own just before it changes.
class Store {
 public:
  /// How bad it would be to have no checkpoint between these two.
  using Loss = std::function<double(int before, int after)>;

  /// Checkpoints that are not pinned are dropped to keep `saved_bytes` within `budget`.
  Store(Device& device, const Timeline& timeline, std::size_t budget, unsigned char fill,
        Loss loss);

  /// The byte that new storage holds.
  unsigned char fill() const { return fill_; }

  void adopt(int buffer, std::shared_ptr<Memory> memory, Content content);
  void* data(int buffer);
  /// The memory of the input or of a live buffer, if it has this content. It does not change for as
  /// long as the caller holds it.
  std::shared_ptr<const Memory> find(int buffer, Content content);

  /// Call this before any write to a buffer. It may change the buffer's address.
  /// With `is_overwritten`, in both of these, the buffer's cells may then hold anything.
  void will_change(int buffer, bool is_overwritten = false);
  void apply(const Change& change, bool is_overwritten = false);
  /// The new memory that a stage would take for its changes and its writes.
  std::size_t bytes_for(const Stage& stage);
  /// Marks the buffers as holding the contents that the timeline has after `stages_done` stages.
  void mark_contents(int stages_done);

  /// Saves the current contents. `mark_contents(stages_done)` must have been called.
  void checkpoint(int stages_done, bool pinned);
  int checkpoint_at_or_before(int stages_done) const;
  void restore(int stages_done);
  /// Drops a checkpoint, unless it is pinned.
  void drop(int stages_done);

  /// Keeps the live buffers as they are until `take_back`. Those in between count as saved.
  void set_aside();
  void take_back();

  /// Drops checkpoints whose loss is below `limit`, until `bytes` more fit the budget.
  bool make_room(std::size_t bytes, double limit = INFINITY);
  /// All that is held besides the live buffers.
  std::size_t saved_bytes() const;
  std::size_t live_bytes() const;

  /// Drops checkpoints if memory runs out.
  Memory allocate(std::size_t bytes);

 private:
  static constexpr int changed = -1;

  struct Slot {
    std::shared_ptr<Memory> memory;
    Content content;

    std::size_t bytes() const { return memory != nullptr ? memory->bytes() : 0; }
    bool is_shared() const { return memory.use_count() > 1; }
  };

  struct Checkpoint {
    std::vector<Slot> buffers;
    bool pinned = false;
  };

  Slot& slot(int buffer);
  std::shared_ptr<Memory> take(std::size_t bytes);
  void release(std::vector<Slot> buffers);
  std::size_t spare_bytes() const;
  bool drop_checkpoint(double limit);

  Device& device_;
  const Timeline& timeline_;
  std::size_t budget_;
  unsigned char fill_;
  Loss loss_;
  std::vector<Slot> slots_;
  std::optional<std::vector<Slot>> aside_;
  std::map<int, Checkpoint> checkpoints_;
  std::vector<std::weak_ptr<Memory>> held_;
  /// Memory that was released last. Using it again is much quicker than allocating.
  std::vector<std::shared_ptr<Memory>> spare_;
};

}  // namespace warpwalk
