// Answers the views' queries on a run's input, on a second thread, while the worker records the
// rest.
#pragma once

#include "app/worker/worker.hpp"

namespace warpwalk {

/// The worker's mutex guards it.
class Worker::Preview final : public InputViewer {
 public:
  explicit Preview(Worker& worker) : worker_(worker) {}

  /// The next input is that of `spec`.
  void expect(const Spec& spec) { spec_ = spec; }
  void show_input(std::unique_ptr<RunSource> input) override;
  /// Whether the worker's results are this input's.
  bool is_shown() const { return is_shown_; }
  /// Ends the thread, and frees the input. It releases the lock meanwhile.
  void end(Lock& lock);

  /// Blocks while a query is being answered, so that the query has the whole device.
  void wait_for_turn() const { is_answering_.wait(true); }
  bool cancelled() const override {
    return is_ending_ || (!is_shown_ && worker_.is_past_deadline());
  }

 private:
  /// The most urgent priority that has an unanswered query.
  std::optional<Priority> next_priority() const;
  void serve(Clock::time_point due);
  void answer(Priority priority, Lock& lock);

  Worker& worker_;
  Spec spec_;
  std::unique_ptr<QueryContext> context_;
  std::atomic<bool> is_shown_ = false;
  Clock::time_point began_;
  Clock::duration answering_{};
  Clock::duration last_duration_{};  ///< Of the last recording that had an input to show.
  std::atomic<bool> is_answering_ = false;
  std::atomic<bool> is_ending_ = false;
  std::thread thread_;
};

}  // namespace warpwalk
