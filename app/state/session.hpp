// The window's side of the worker. Each frame, views ask for what they want and draw what there is.
#pragma once

#include <functional>
#include <optional>

#include "app/state/state.hpp"
#include "app/worker/worker.hpp"

namespace warpwalk {

/// Work that the worker does once. What it returns is then done to the state.
using Command = std::function<std::function<void(State&)>(QueryContext&)>;

class Session {
 public:
  Session(Device& device, std::function<void()> wake)
      : device_(device), worker_(device, std::move(wake)) {}

  /// Of the run on show.
  const Device& device() const {
    return run_info() != nullptr ? results_.spec.runner(device_) : device_;
  }

  /// Takes in the worker's news. A spec that failed is put back to the one on show, with a notice;
  /// if there is none yet, the failure is thrown, as `DeviceLost` always is. Gives whether there
  /// was any news.
  bool begin_frame(State& state);
  void end_frame(const State& state);

  /// Null until a first run is recorded.
  const RunInfo* run_info() const { return results_.run_info.get(); }
  const Spec& spec() const { return results_.spec; }
  int step() const { return results_.position.step; }

  /// A query is kept answered for as long as it is asked in every frame.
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

  /// As `ask`, but an answer to an earlier query is not given.
  template <class Query>
  Reply<Query> ask_exactly(const Query& query, int user = 0) {
    const Reply<Query> reply = ask(query, user);
    return reply && *reply.query == query ? reply : Reply<Query>();
  }

  void perform(Command command) { worker_.enqueue(std::move(command)); }
  /// Gives up the present work, and has the state want what is on show.
  void cancel(State& state);

  bool busy() const { return worker_.has_updates_or_work(); }
  void wait() const { worker_.wait_until_idle(); }
  /// The work in hand, once it has taken long enough to be worth showing.
  std::optional<Worker::JobProgress> slow_job() const;

 private:
  bool shows_file_of(const Spec& spec) const;
  void fall_back(State& state) const;

  Device& device_;
  Worker worker_;
  Request request_;
  Results results_;
};

}  // namespace warpwalk
