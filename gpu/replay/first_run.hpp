// Runs a variant's host function once, and records every call that it makes.
#pragma once

#include <map>
#include <vector>

#include "gpu/base/settings.hpp"
#include "gpu/replay/executor.hpp"

namespace warpwalk {

using HostFunction = void (*)(Recorder&);

/// The number of stages between checkpoints, while a run is recorded or played forwards.
constexpr int checkpoint_interval = 8;

struct FirstRunContext {
  Device& device;
  Progress& progress;
  Timeline& timeline;
  Store& store;
  Executor& executor;
  ExecutionPolicy policy;
  std::vector<NativeCall>& calls;  ///< By stage.
};

struct Code {
  Code(HostFunction own, std::string_view packed = {}) : host(own), ptx(packed) {}

  HostFunction host;
  /// Its kernels as `PtxCode` takes them. Without it, no launch has a trace.
  std::string_view ptx;
};

/// Appends the stages to the timeline, and leaves the store at the end of the run.
void record(const Code& code, const Settings& settings, const FirstRunContext& context);

}  // namespace warpwalk
