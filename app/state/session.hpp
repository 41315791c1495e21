// The window's side of the worker. Each frame, views send queries and draw the latest answers.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "app/state/state.hpp"
#include "app/worker/worker.hpp"

namespace warpwalk {

/// Work that the worker does once. The function that it returns is then applied to the state.
using Command = std::function<std::function<void(State&)>(QueryContext&)>;

class Session {
 public:
  Session(Device& device, std::function<void()> wake)
      : device_(device), worker_(device, std::move(wake)) {}

  /// The device of the run that is shown.
  const Device& device() const {
    return run_info() != nullptr ? results_.spec.runner(device_) : device_;
  }

  /// Collects the worker's updates, and returns whether there were any. If a spec failed, the state
  /// goes back to the run that is shown, with a notice. If no run is shown yet, the failure is
  /// thrown. `DeviceLost` is always thrown.
  bool begin_frame(State& state);
  /// If the state wants another step, the worker starts on it now, with the last frame's queries,
  /// while this frame is laid out.
  void start_step(const State& state);
  void end_frame(const State& state);
  /// For a user who is waiting: it shows a large run's input first, and works ahead when paused.
  void set_interactive() { is_interactive_ = true; }

  /// Null until a first run, or its input, is shown.
  const RunInfo* run_info() const { return results_.run_info.get(); }
  const Spec& spec() const { return results_.spec; }
  /// Whether the whole run of `wanted` is known, and not just its input.
  bool has_recorded(const Spec& wanted) const {
    return run_info() != nullptr && !run_info()->is_partial && spec() == wanted;
  }
  int step() const { return results_.position.step; }
  const Position& position() const { return results_.position; }

  /// As in `Results`.
  std::span<const std::weak_ptr<const Picture>> new_pictures() const {
    return results_.new_pictures;
  }

  /// A query's answer is kept up to date for as long as it is asked in every frame.
  template <class Query>
  Reply<Query> ask(Query query, int user = 0) {
    request_.tasks[{typeid(Query), user}] = std::make_shared<TaskOf<Query>>(std::move(query));
    return latest<Query>(user);
  }

  template <class Query>
  Reply<Query> latest(int user = 0) const {
    const auto found = results_.by_slot.find({typeid(Query), user});
    if (found == results_.by_slot.end()) return {};
    const Results::Result& result = found->second;
    if (Query::validity == Validity::step && result.position != results_.position) return {};
    return {&static_cast<const TaskOf<Query>&>(*result.task).query,
            static_cast<const typename Query::Answer*>(result.answer.get()), result.position.step};
  }

  /// Like `ask`, but never returns the answer to an earlier query.
  template <class Query>
  Reply<Query> ask_exactly(const Query& query, int user = 0) {
    const Reply<Query> reply = ask(query, user);
    return reply && *reply.query == query ? reply : Reply<Query>();
  }

  void perform(Command command) { worker_.enqueue(std::move(command)); }
  /// Cancels the current work, and resets the state to the last whole run and step shown.
  void cancel(State& state);

  bool busy() const { return worker_.has_updates_or_work(); }
  void wait() const { worker_.wait_until_idle(); }
  /// Whether the last frame had every picture and detail that it asked for.
  bool has_picture() const { return has_picture_; }
  void wait_for_picture() const { worker_.wait_for_picture(); }
  /// The current work, once it has taken long enough to need a progress bar.
  std::optional<Worker::JobProgress> slow_job() const;

 private:
  bool shows_file_of(const Spec& spec) const;
  void fall_back(State& state) const;

  Device& device_;
  Worker worker_;
  Request request_;
  Request submitted_;
  Results results_;
  /// The last whole run that was shown, and its step.
  std::optional<std::pair<Spec, int>> recorded_;
  bool has_picture_ = false;
  bool is_interactive_ = false;
};

}  // namespace warpwalk
