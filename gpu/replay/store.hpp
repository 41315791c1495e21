// The live buffers of a run, and the checkpoints that they can be put back to.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/device/memory.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

/// A checkpoint copies nothing when it is made. A buffer is copied just before it is first changed,
/// and the checkpoints that hold the same content share that copy.
class Store {
 public:
  /// Checkpoints that are not pinned are dropped to keep the copies within `budget` bytes.
  Store(Device& device, const Timeline& timeline, std::size_t budget);

  void adopt(int buffer, Memory memory, Content content);
  void* data(int buffer) { return slot(buffer).memory.data(); }
  int length(int buffer) { return slot(buffer).content.length; }

  /// Must come before any write to a buffer.
  void will_change(int buffer);
  void apply(const Change& change);
  bool holds(int buffer, Content content) { return slot(buffer).content.id == content.id; }
  bool is_changed(int buffer) { return slot(buffer).content.id == changed; }
  /// Declares that the buffers now hold what the script says they do after these many stages.
  void settle(int stages_done);

  /// Keeps the present contents, which must be settled at `stages_done`.
  void checkpoint(int stages_done, bool pinned);
  int checkpoint_at_or_before(int stages_done) const;
  void restore(int stages_done);

  /// Checkpoints near this position are the last to be dropped.
  void focus_on(int stages_done) { focus_ = stages_done; }
  std::size_t saved_bytes() const;
  std::size_t live_bytes() const;

  /// Drops checkpoints if that is what it takes.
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
    bool copied = false;  ///< Until then, the content is in its buffer's slot.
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
  std::optional<int> focus_;  ///< Nothing while the run is recorded, which spreads them evenly.
  std::vector<Slot> slots_;
  std::map<int, Checkpoint> checkpoints_;
  std::map<int, std::weak_ptr<Saved>> saved_;  ///< By content id.
};

}  // namespace warpwalk
