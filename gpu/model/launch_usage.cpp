// What a source that has no code can say of a launch.
#include "gpu/model/launch_usage.hpp"

#include "gpu/model/run_source.hpp"

namespace warpwalk {

LaunchResources RunSource::resources(int stage) {
  const Stage& launch = timeline().stages[stage];
  LaunchResources known;
  for (const BufferUse& use : launch.uses) {
    if (use.shared)
      known.dynamic_shared_bytes += use.length * timeline().buffers[use.buffer].type.size;
  }
  return known;
}

LaunchWork RunSource::count_work(int /*stage*/) {
  return {.obstacle = "This run does not have its kernels’ code."};
}

}  // namespace warpwalk
