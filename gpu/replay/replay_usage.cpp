// What a replay's launches take of a GPU.
#include "gpu/model/launch_usage.hpp"
#include "gpu/replay/replay.hpp"

namespace warpwalk {

LaunchResources Replay::resources(int stage) {
  const NativeCall& call = calls_[stage];
  return {.dynamic_shared_bytes = call.raw_shared_bytes + shared_offsets(*timeline_, call).back()};
}

LaunchWork Replay::count_work(int stage) { return RunSource::count_work(stage); }

}  // namespace warpwalk
