// What a replay's launches take of a GPU.
#include "gpu/model/launch_usage.hpp"
#include "gpu/ptx/trace/work_counter.hpp"
#include "gpu/replay/interpreted_launch.hpp"
#include "gpu/replay/replay.hpp"

namespace warpwalk {

LaunchResources Replay::resources(int stage) {
  const NativeCall& call = calls_[stage];
  LaunchResources known{.dynamic_shared_bytes =
                            call.raw_shared_bytes + shared_offsets(*timeline_, call).back()};
  if (call.code.type_name != nullptr) {
    known.kernel = call.code.type_name;
    known.is_built_in = true;
    known.static_shared_bytes = 0;
  }
  if (device_.backend() == Backend::cuda && call.code.plain != nullptr)
    known.reported = cuda_kernel_usage(call.code.plain);
  return known;
}

LaunchWork Replay::count_work(int stage) {
  if (calls_[stage].code.traced == nullptr)
    return {.obstacle = "A tuned variant has no PTX for the interpreter."};
  const InterpretedLaunch interpreted = load(stage);
  return ptx::count_work(interpreted.launch(), interpreted.options(progress_, "Counting"));
}

}  // namespace warpwalk
