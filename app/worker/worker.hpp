// The thread that owns the run's buffers: it records, seeks, and answers queries.
#pragma once

#include <any>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <typeindex>

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"

namespace warpwalk {

struct Picture;

using Clock = std::chrono::steady_clock;

/// A type of query, and a number to tell apart two users of that type.
using Slot = std::pair<std::type_index, int>;

/// What the window wants to see.
struct Request {
  Spec spec;
  Position position;
  std::map<Slot, std::shared_ptr<const Task>> tasks;
  bool shows_input_first = false;  ///< A large run's input is shown while the rest is recorded.
  bool works_ahead = false;        ///< Spare time goes to `RunSource::work_ahead`.
};

/// What there is to show: one run at one step, with the answers so far.
struct Results {
  struct Result {
    std::shared_ptr<const Task> task;
    std::shared_ptr<const void> answer;  ///< Null if it failed, or the user cancelled it.
    Position position;
  };

  Spec spec;
  std::shared_ptr<const RunInfo> run_info;  ///< Null until a first run is recorded.
  Position position;
  std::map<Slot, Result> by_slot;
  /// Some of the answers' pictures, which earlier results did not have.
  std::vector<std::weak_ptr<const Picture>> new_pictures;

  bool answers(const Slot& slot, const Task& task) const;
  /// Whether it has the run and step of `request`, and every answer of `priority` or higher.
  bool satisfies(const Request& request, Priority priority) const;
};

/// Work that is done once, such as saving a buffer. What it returns goes back to its sender.
using WorkerCommand = std::function<std::any(QueryContext&)>;

class Worker final : private Progress {
 public:
  struct Failure {
    std::exception_ptr error;
    /// Set if the run itself failed, so that none of its steps can be shown.
    std::optional<Spec> spec;
  };

  struct Updates {
    std::optional<Results> results;
    std::vector<std::any> command_results;
    std::vector<Failure> failures;
  };

  struct JobProgress {
    const char* task;
    double fraction;  ///< Negative if the total is unknown.
    Clock::duration elapsed;
    bool blocks_views;
  };

  /// `wake` is called on the worker's thread whenever there are updates.
  Worker(Device& device, std::function<void()> wake);
  ~Worker() override;

  /// Cancels any work that the new request makes unnecessary.
  void submit(Request request);
  void enqueue(WorkerCommand command);
  /// Cancels the current work, and does not retry it.
  void abandon();

  /// A new step is held back for a moment, so that its quick details appear with it.
  Updates collect();
  bool has_updates_or_work() const;
  void wait_until_idle() const;
  /// Until the results have the requested step, or the run's input, with its details.
  void wait_for_picture() const;
  std::optional<JobProgress> job_progress() const;

 private:
  class Preview;

  struct Job {
    /// `after_step_back` is one piece of work ahead, which the next step back has to wait for.
    enum class Kind : std::uint8_t { compose, command, query, after_step_back, work_ahead };

    Kind kind;
    Slot slot{typeid(void), 0};
    std::shared_ptr<const Task> task;
    Spec spec;
    Position position;
    Clock::time_point started = Clock::now();
    bool abandoned = false;
  };

  using Lock = std::unique_lock<std::mutex>;

  bool is_past_deadline() const { return Clock::now() >= cancel_at_.load(); }
  bool cancelled() const override;
  void show(const char* task, double fraction) override;

  void work();
  std::optional<Job> next_job() const;
  /// The same, without work that nothing waits for.
  std::optional<Job> next_needed_job() const;
  bool is_outdated(const Job& job) const;
  void set_deadline();
  bool is_ready_to_show() const;
  void perform(const Job& job, Lock& lock);
  void compose(const Spec& spec, Lock& lock);
  void record(const Spec& spec, Lock& lock);
  void work_ahead(const Job& job, Lock& lock);
  void post(const Job& job, std::shared_ptr<const void> answer);

  Device& device_;
  std::function<void()> wake_;

  // Only the worker's thread uses these.
  RunLoader loader_;
  std::unique_ptr<QueryContext> context_;

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  Request request_;
  Results results_;
  std::deque<WorkerCommand> commands_;
  Updates updates_;
  /// When the results first differed from those that were last collected.
  std::optional<Clock::time_point> posted_;
  std::optional<Job> job_;
  std::optional<std::pair<Spec, Position>> refused_;  ///< A request that failed. It is not retried.
  bool context_lost_ = false;
  bool is_recording_ = false;
  bool has_stepped_back_ = false;
  bool has_work_ahead_ = false;
  bool has_declined_work_ahead_ = false;  ///< The user has cancelled it, for this run.
  bool stopping_ = false;
  std::unique_ptr<Preview> preview_;

  std::atomic<Clock::time_point> cancel_at_ = Clock::time_point::max();
  std::atomic<const char*> task_ = "";
  std::atomic<double> fraction_ = -1;
  std::thread thread_;
};

}  // namespace warpwalk
