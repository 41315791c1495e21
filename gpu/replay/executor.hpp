// Runs one recorded stage natively on the live buffers, at full speed or supervised.
#pragma once

#include <map>
#include <vector>

#include "gpu/device/supervisor.hpp"
#include "gpu/replay/call.hpp"
#include "gpu/replay/store.hpp"

namespace warpwalk {

/// What to find out in a native execution. The default is nothing, at full speed.
struct NativeProbe {
  int stop = 0;  ///< The barrier at which to stop and save shared memory. 0 for none.
  bool count_barriers = false;
  bool count_accesses = false;  ///< Each use of `span[i]` is one.
  bool record = false;          ///< Keep what is needed to repeat the execution. Only on a GPU.
  /// Find the blocks that use these cells of global memory, which are sorted and disjoint.
  std::vector<KeyRange> cells;
  bool writes_only = false;  ///< A use of them through a span of const does not count.

  bool operator==(const NativeProbe&) const = default;
};

class Executor {
 public:
  Executor(Device& device, const Timeline& timeline, Store& store, const Progress& progress)
      : device_(device), timeline_(timeline), store_(store), progress_(progress) {}

  /// Applies the stage's changes, and tells the store which buffers the stage will write.
  /// `overwrites` is as in `NativeCall`, for a stage that will now run to its end.
  void prepare(const Stage& stage, bool overwrites = false);

  /// The stage must be prepared.
  Outcome run(const NativeCall& call, const NativeProbe& probe = {});

 private:
  void run_raw(const NativeCall& call);
  void launch(const NativeCall& call, const NativeProbe& probe, Supervisor* supervisor);
  /// With `saved`, it also makes room there for every block's arrays.
  std::vector<Supervisor::SharedArray> shared_arrays(const NativeCall& call,
                                                     std::map<int, Memory>* saved);

  Device& device_;
  const Timeline& timeline_;
  Store& store_;
  const Progress& progress_;
};

}  // namespace warpwalk
