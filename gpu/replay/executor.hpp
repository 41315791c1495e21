// Runs one recorded stage on the live buffers, plainly or under watch.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "gpu/device/memory.hpp"
#include "gpu/replay/store.hpp"

namespace warpwalk {

/// What to learn from one execution of a kernel. The default asks for nothing, at full speed.
struct Probe {
  int stop = 0;  ///< The barrier at which to stop and keep shared memory; 0 for none.
  bool count_barriers = false;
  bool count_accesses = false;
  std::vector<KeyRange> threads;  ///< Sorted and disjoint, as `cells` is.
  std::vector<KeyRange> cells;
  bool writes_only = false;
  bool log_syncs = false;
  unsigned capacity = 1U << 20;  ///< The most entries to log.

  bool logs() const { return !threads.empty() || !cells.empty(); }
  bool operator==(const Probe&) const = default;
};

struct Observation {
  std::vector<Place> barriers;
  std::vector<Access> log;
  std::uint64_t accesses = 0;    ///< Counted or met; more than `log` holds if that overflowed.
  std::map<int, Memory> shared;  ///< By buffer, after a stop.
};

/// Where each `Shared` argument of a stage starts in a block's memory; the last entry is the size.
std::vector<int> shared_offsets(const Timeline& timeline, const Stage& stage);

class Delegate;

class Executor {
 public:
  Executor(Device& device, const Timeline& timeline, Store& store, const Progress& progress,
           Delegate* delegate = nullptr)
      : device_(device),
        timeline_(timeline),
        store_(store),
        progress_(progress),
        delegate_(delegate) {}

  /// Applies the stage's changes, and gives up the buffers that it will write.
  void prepare(const Stage& stage);
  void claim_outputs(const Stage& stage);

  /// The stage must be prepared.
  Observation run(const Stage& stage, const Probe& probe = {});

  /// The seconds that `run` takes with nothing watching it.
  double time(const Stage& stage);

  /// Puts the buffers as they were at a barrier of the execution that `log` came from.
  std::map<int, Memory> apply_log(const Stage& stage, const std::vector<Access>& log, int stop);

 private:
  void run_raw(const Stage& stage);
  void launch(const Stage& stage, const Probe& probe, Supervision supervision, Watch* watch);
  std::map<int, Memory> room_for_shared(const Stage& stage);

  Device& device_;
  const Timeline& timeline_;
  Store& store_;
  const Progress& progress_;
  Delegate* delegate_;
};

}  // namespace warpwalk
