// Times an entrant, or counts its work, beside the run that is on show.
#include "app/state/queries/speed.hpp"

#include "app/state/worker.hpp"
#include "gpu/runtime/error.hpp"

namespace warpwalk {

SpeedQuery::Answer SpeedQuery::answer(Scene& scene) const {
  // Judging a larger result takes the host far longer than the GPU takes to make it.
  constexpr int largest_judged = 1 << 20;
  constexpr std::chrono::milliseconds patience(400);
  const Clock::time_point start = Clock::now();
  Progress& progress = scene.timeline().progress();
  Answer made;
  try {
    if (scene.device().backend() == Backend::cuda) {
      made.timing = time_entrant(scene.device(), progress, *contest, *entrant,
                                 {size, 5, size <= largest_judged});
    } else {
      made.effort = count_effort(scene.device(), progress, *contest, *entrant, size);
    }
  } catch (const OutOfMemory&) {
    return {};
  }
  made.last = Clock::now() - start > patience;
  return made;
}

}  // namespace warpwalk
