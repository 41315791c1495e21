// Runs one recorded stage on the live buffers, with or without a probe.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "gpu/device/memory.hpp"
#include "gpu/model/events.hpp"
#include "gpu/model/range_set.hpp"
#include "gpu/replay/call.hpp"
#include "gpu/replay/store.hpp"

namespace warpwalk {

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

  /// Applies the stage's changes, and tells the store which buffers the stage will write.
  void prepare(const Stage& stage);
  void claim_outputs(const Stage& stage);

  /// The stage must be prepared.
  Observation run(const NativeCall& call, const Probe& probe = {});

  /// The time of `run` without a probe, in seconds.
  double time(const NativeCall& call);

  /// Runs the launch, and finds the blocks that use any of these cells of global memory. With
  /// `writes_only`, a use through a span of const does not count.
  RangeSet blocks_touching(const NativeCall& call, const RangeSet& cells, bool writes_only);

 private:
  void run_raw(const NativeCall& call);
  void launch(const NativeCall& call, const Probe& probe, Supervision supervision, Watch* watch);
  std::map<int, Memory> room_for_shared(const NativeCall& call);

  Device& device_;
  const Timeline& timeline_;
  Store& store_;
  const Progress& progress_;
  Delegate* delegate_;
};

}  // namespace warpwalk
