// Brings a run's buffers to any point between two stages, and decides where checkpoints are.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "gpu/replay/executor.hpp"
#include "gpu/replay/store.hpp"

namespace warpwalk {

/// A point of the run is the number of stages that are done. A gap lies between two neighbouring
/// checkpoints.
class Seeker {
 public:
  Seeker(Device& device, Progress& progress, const Timeline& timeline,
         const std::vector<NativeCall>& calls, std::size_t budget, unsigned char fill);

  Store& store() { return store_; }
  Executor& executor() { return executor_; }

  /// Restores the nearest checkpoint if that helps, and replays from there.
  void go_to(int stages_done);
  /// For the first run: runs the stages that were put off, and spaces checkpoints evenly.
  void catch_up();
  /// The buffers are about to change, and are at no point of the run until `arrive`.
  void depart() { stages_done_.reset(); }
  void arrive(int stages_done);
  /// For the first run: it has run the timeline's last stage itself.
  void arrive_at_end();
  /// Whether every stage has run at least once.
  bool has_run_all() const { return furthest_ == std::ssize(timeline_.stages); }

  /// As `RunSource::work_ahead`.
  bool work_ahead(int step);

 private:
  struct Gap {
    int before;
    int after;
    double urgency;
  };

  void replay(int stages_done, const char* task);
  void run_stage(int index);
  void update_costs();
  int step_at(int stages_done) const;
  /// The cost of the longest replay within a gap, in typical stages, for each step back until then.
  double urgency(int before, int after) const;
  std::optional<Gap> most_urgent_gap(int stages_done) const;
  /// Makes a checkpoint one stage after that at `from`, and drops that one unless `keeps`. It gives
  /// up if room for it would have a loss of `limit`.
  bool advance(int from, bool keeps, double limit);
  bool split_gaps(int stages_done);
  bool run_on();

  Device& device_;
  Progress& progress_;
  const Timeline& timeline_;
  const std::vector<NativeCall>& calls_;
  Store store_;
  Executor executor_;
  std::optional<int> stages_done_ = 0;  ///< `nullopt` in the middle of a stage.
  int furthest_ = 0;

  /// By point: an estimate of the bytes that the stages before it read and write.
  std::vector<double> costs_{0};
  double squared_costs_ = 0;
  double spent_ = 0;          ///< Of such bytes, since `work_ahead` last returned.
  std::optional<int> focus_;  ///< The step that was last asked for.
  /// The checkpoints that are on their way to the middle of a gap, and where that is.
  std::map<int, int> goals_;
  bool has_split_gaps_ = false;  ///< All that can be, for this focus.
};

}  // namespace warpwalk
