// A recorded run whose buffers can be put as they were at any step.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/model/value.hpp"
#include "gpu/replay/archive.hpp"
#include "gpu/replay/first_run.hpp"

namespace warpwalk {

struct InputBuffer {
  BufferInfo info;
  Memory memory;

  int length() const { return static_cast<int>(memory.bytes() / info.type.size); }
};

/// A buffer's memory on the device. It is valid until the timeline next moves.
struct BufferView {
  const BufferInfo* info;
  const unsigned char* data;
  int length;  ///< 0 for a buffer that does not exist at this step.

  std::size_t bytes() const { return static_cast<std::size_t>(length) * info->type.size; }
};

/// Every call may throw `Cancelled` or `OutOfMemory`, and the timeline stays usable after either.
class Replay {
 public:
  /// Records the run. Checkpoints other than the input's stay within `budget` bytes.
  Replay(Device& device, Progress& progress, std::vector<InputBuffer> inputs, const Code& code,
         const Settings& settings, std::size_t budget, ExecutionPolicy policy = {});
  /// A run that was saved. It holds one step of each buffer at a time.
  Replay(Device& device, Progress& progress, const Timeline& timeline,
         std::shared_ptr<const Archive> archive);

  Device& device() const { return device_; }
  Progress& progress() const { return progress_; }
  const Timeline& timeline() const { return *timeline_; }
  std::shared_ptr<const Timeline> share_timeline() const { return timeline_; }
  const Store& store() const { return store_; }
  Memory allocate(std::size_t bytes) { return store_.allocate(bytes); }

  void seek(int step);
  /// Seeks, and gives one buffer.
  BufferView view(int step, int buffer);
  /// The cells of [first, first + count) that exist at `step`.
  std::vector<Value> read(int step, int buffer, int first, int count);

  /// The log of a stage's kernel under `probe`. That of an unordered one is always whole, and
  /// comes from its one execution. Gives nothing for a stage that has no trace.
  std::optional<Observation> observe(int stage, const Probe& probe);
  /// As `observe`, but of a new execution, which an unordered stage's steps will not show.
  Observation rerun(int stage, const Probe& probe);
  /// The seconds that a stage takes with nothing watching it.
  double time(int stage);
  /// Runs it all again from the input, and gives the seconds of its launches, or of those called
  /// `only`. The host's allocations between them do not count. The buffers keep this run's result.
  double time_run(std::string_view only = {});

 private:
  struct Loaded {
    std::uint64_t version = 0;
    Memory memory;
  };

  const unsigned char* load(int step, int buffer);
  void go_to(int stages_done);
  /// Goes to just before `stage`, keeps a checkpoint there, and prepares it.
  const Stage& enter(int stage);
  void leave(int stage);

  Device& device_;
  Progress& progress_;
  std::shared_ptr<Timeline> timeline_;
  std::shared_ptr<Delegate> delegate_;
  std::shared_ptr<const Archive> archive_;
  std::map<int, Loaded> loaded_;  ///< From the archive, by buffer.
  Store store_;
  Executor executor_;
  KeptLogs kept_;
  std::optional<int> stages_done_;  ///< Nothing while the buffers are part of the way through one.
  std::optional<int> barrier_step_;
  std::map<int, Memory> shared_;
};

}  // namespace warpwalk
