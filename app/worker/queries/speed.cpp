// Times a benchmark entry, or counts its work, without changing the run that is shown.
#include "app/worker/queries/speed.hpp"

#include "app/worker/worker.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {

SpeedQuery::Answer SpeedQuery::answer(QueryContext& context) const {
  // Checking a larger result takes the host far longer than the GPU takes to compute it.
  constexpr int largest_checked = 1 << 20;
  constexpr std::chrono::milliseconds patience(400);
  const Clock::time_point start = Clock::now();
  Progress& progress = context.source().progress();
  Answer made;
  try {
    if (context.device().backend() == Backend::cuda) {
      made.timing = time_entry(context.device(), progress, *benchmark, *entry,
                               {size, 5, size <= largest_checked});
    } else {
      made.effort = count_effort(context.device(), progress, *benchmark, *entry, size);
    }
  } catch (const OutOfMemory&) {
    return {};
  }
  made.last = Clock::now() - start > patience;
  return made;
}

}  // namespace warpwalk
