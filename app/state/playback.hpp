// Which step is wanted, how playing moves it, and how far its animation has come.
#pragma once

#include <climits>

#include "gpu/model/position.hpp"
#include "gpu/model/run_info.hpp"

namespace warpwalk {

class Playback {
 public:
  /// The last step, whatever the length of the run.
  static constexpr int end = INT_MAX;

  /// It may be past the run's end, so that it survives a temporary change to a smaller size.
  int wanted() const { return wanted_; }
  Position wanted_position() const { return line_ ? Position(wanted_, *line_) : Position(wanted_); }
  bool playing() const { return playing_; }
  /// The animation's progress: 0 when a step is first shown, and 1 when it is complete.
  float blend() const { return blend_; }
  /// Of the last move: 1 or -1 for a single step, and 0 for a jump.
  int direction() const { return direction_; }
  /// Seconds until `advance` has something to do. Infinity if nothing moves.
  double rest() const;

  double speed = 1;
  bool animates = true;   ///< Values move along their wires between steps.
  bool by_level = false;  ///< Playing and stepping go from one cut of a tree to the next.

  /// Plays from the wanted step, which is shown for its whole time first.
  void play(int until = end) {
    playing_ = true;
    until_ = until;
  }
  /// Follows another run's steps: it animates if that is a single step from the last.
  void follow(int step, const RunInfo& run_info) {
    if (step != std::min(wanted_, run_info.steps()))
      move(step - std::min(wanted_, run_info.steps()), run_info);
  }
  // All of these but `toggle` pause.
  void go_to(const Position& position);
  void move(int steps, const RunInfo& run_info);
  void move_phase(int direction, const RunInfo& run_info);
  void toggle(int steps);
  void toggle(const RunInfo& run_info) { toggle(run_info.is_partial ? end : run_info.steps()); }

  /// Advances time by `seconds`, with step `shown` of `steps` on the screen. A step is shown for
  /// its full duration, however long it took to compute.
  void advance(double seconds, int shown, int steps);
  /// The same, but it also heeds `by_level`.
  void advance(double seconds, int shown, const RunInfo& run_info);

 private:
  double step_seconds() const { return (by_level ? 3.0 : 1.1) / speed; }

  int wanted_ = 0;
  std::optional<WarpLine> line_;
  int until_ = end;
  int shown_ = 0;
  int direction_ = 0;
  bool playing_ = false;
  double held_ = 0;
  float blend_ = 1;
};

}  // namespace warpwalk
