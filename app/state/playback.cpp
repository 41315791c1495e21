// Moves the wanted step.
#include "app/state/playback.hpp"

#include <algorithm>
#include <cmath>

#include "app/worker/levels.hpp"

namespace warpwalk {

double Playback::rest() const {
  if (blend_ < 1) return 0;
  return playing_ ? std::max(step_seconds() - held_, 0.0) : INFINITY;
}

void Playback::go_to(const Position& position) {
  direction_ = 0;
  blend_ = 1;
  wanted_ = position.step;
  line_ = position.line;
  held_ = 0;
  playing_ = false;
}

void Playback::move(int steps, const RunInfo& run_info) {
  // The step before the last is not known yet.
  if (run_info.is_partial) return go_to(wanted_ == end ? end : std::max(wanted_ + steps, 0));
  const int from = std::min(wanted_, run_info.steps());
  if (line_ && steps == 1) return go_to(from);
  const bool single = std::abs(steps) == 1;
  const int to = by_level && single ? next_level_stop(run_info, from, steps)
                                    : std::clamp(from + steps, 0, run_info.steps());
  go_to(to > 0 && to == run_info.steps() ? end : to);
  if (to != from && (single || std::abs(to - from) == 1)) direction_ = to > from ? 1 : -1;
}

void Playback::move_phase(int direction, const RunInfo& run_info) {
  const int from = std::min(wanted_, run_info.steps());
  int to = 0;
  for (const Phase& phase : run_info.phases) {
    if (direction < 0 && phase.last >= from) break;
    to = phase.last;
    if (to > from) break;
  }
  move(to - from, run_info);
}

void Playback::toggle(int steps) {
  playing_ = !playing_;
  line_.reset();
  until_ = end;
  const bool restart = playing_ && wanted_ >= steps;
  if (restart) wanted_ = direction_ = 0;
  held_ = restart ? 0 : step_seconds();
}

void Playback::advance(double seconds, int shown, int steps) {
  if (shown != shown_) {
    const int moved = by_level ? std::clamp(shown - shown_, -1, 1) : shown - shown_;
    blend_ = animates && moved == direction_ ? 0 : 1;
    shown_ = shown;
    held_ = 0;
    return;
  }
  const double animation_seconds = 0.55 * step_seconds();
  blend_ = std::min(1.0F, blend_ + static_cast<float>(seconds / animation_seconds));
  if (!playing_ || shown != std::min(wanted_, steps)) return;
  if (shown >= std::min(steps, until_)) {
    playing_ = false;
    if (shown == steps) wanted_ = steps > 0 ? end : 0;
    return;
  }
  held_ += seconds;
  if (held_ < step_seconds()) return;
  // Only the highest speeds are faster than the frame rate, and skip steps.
  const int stride = std::clamp(static_cast<int>(held_ / step_seconds()), 1,
                                std::max(static_cast<int>(speed / 16), 1));
  direction_ = stride == 1 ? 1 : 0;
  wanted_ = std::min({shown + stride, steps, until_});
}

void Playback::advance(double seconds, int shown, const RunInfo& run_info) {
  if (run_info.is_partial) {
    shown_ = direction_ = 0;
    held_ = 0;
    blend_ = 1;
    return;
  }
  const int before = wanted_;
  advance(seconds, shown, run_info.steps());
  if (!by_level || !playing_ || wanted_ == before) return;
  direction_ = 1;
  wanted_ = std::min(next_level_stop(run_info, shown, 1), until_);
}

}  // namespace warpwalk
