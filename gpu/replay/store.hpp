// The live buffers of a run, and the checkpoints from which they can be restored.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/device/memory.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

/// Checkpoints are copy-on-write: a buffer is copied just before it first changes. Checkpoints with
/// the same content share that copy.
class Store {
 public:
  /// Checkpoints that are not pinned are dropped to keep the copies within `budget` bytes.
  Store(Device& device, const Timeline& timeline, std::size_t budget,
        unsigned char fill = unwritten_byte);

  /// The byte that new storage holds.
  unsigned char fill() const { return fill_; }

  void adopt(int buffer, Memory memory, Content content);
  void* data(int buffer) { return slot(buffer).memory.data(); }
  int length(int buffer) { return slot(buffer).content.length; }

  /// Call this before any write to a buffer.
  void will_change(int buffer);
  void apply(const Change& change);
  bool holds(int buffer, Content content) { return slot(buffer).content.id == content.id; }
  bool is_changed(int buffer) { return slot(buffer).content.id == changed; }
  /// Marks the buffers as holding the contents that the timeline has after `stages_done` stages.
  void mark_contents(int stages_done);

  /// Saves the current contents. `mark_contents(stages_done)` must have been called.
  void checkpoint(int stages_done, bool pinned);
  int checkpoint_at_or_before(int stages_done) const;
  void restore(int stages_done);

  /// Checkpoints near this position are the last to be dropped.
  void focus_on(int stages_done) { focus_ = stages_done; }
  std::size_t saved_bytes() const;
  std::size_t live_bytes() const;

  /// Drops checkpoints if memory runs out.
  Memory allocate(std::size_t bytes);

 private:
  static constexpr int changed = -1;

  struct Slot {
    Memory memory;
    Content content;
  };

  struct Saved {
    Content content;
    Memory memory;
    bool copied = false;  ///< If false, the content is still in the live buffer.
  };

  struct Checkpoint {
    std::vector<std::shared_ptr<Saved>> buffers;
    bool pinned = false;
  };

  Slot& slot(int buffer);
  bool drop_checkpoint();

  Device& device_;
  const Timeline& timeline_;
  std::size_t budget_;
  unsigned char fill_;
  std::optional<int> focus_;  ///< `nullopt` during the first run, which spaces checkpoints evenly.
  std::vector<Slot> slots_;
  std::map<int, Checkpoint> checkpoints_;
  std::map<int, std::weak_ptr<Saved>> saved_;  ///< By content id.
};

}  // namespace warpwalk
