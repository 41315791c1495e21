// The window's side of the worker. Each frame, views ask for what they want and draw what there is.
#pragma once

#include <functional>
#include <optional>

#include "app/state/worker.hpp"

namespace warpwalk {

class Session {
 public:
  Session(Device& device, std::function<void()> wake)
      : device_(device), worker_(device, std::move(wake)) {}

  /// Of the run on show.
  const Device& device() const {
    return outline() != nullptr ? board_.spec.runner(device_) : device_;
  }

  /// Takes in the worker's news. A spec that failed is put back to the one on show, with a notice;
  /// if there is none yet, the failure is thrown, as `DeviceLost` always is. Gives whether there
  /// was any news.
  bool begin_frame(State& state);
  void end_frame(const State& state);

  /// Null until a first run is recorded.
  const Outline* outline() const { return board_.outline.get(); }
  const Spec& spec() const { return board_.spec; }
  int step() const { return board_.step; }

  /// A query is kept answered for as long as it is asked in every frame.
  template <class Query>
  Reply<Query> ask(Query query, int user = 0) {
    order_.tasks[{typeid(Query), user}] = std::make_shared<TaskOf<Query>>(std::move(query));
    return latest<Query>(user);
  }

  template <class Query>
  Reply<Query> latest(int user = 0) const {
    const auto found = board_.postings.find({typeid(Query), user});
    if (found == board_.postings.end()) return {};
    const Board::Posting& posting = found->second;
    if (Query::life == Life::step && posting.step != board_.step) return {};
    return {&static_cast<const TaskOf<Query>&>(*posting.task).query,
            static_cast<const typename Query::Answer*>(posting.answer.get()), posting.step};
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

  bool busy() const { return worker_.has_news_or_work(); }
  void wait() const { worker_.wait_until_idle(); }
  /// The work in hand, once it has taken long enough to be worth showing.
  std::optional<Worker::Labour> long_labour() const;

  /// Whether the run is small enough to be traced, timed and judged as a whole without being asked.
  bool is_light() const;

 private:
  bool shows_file_of(const Spec& spec) const;
  void fall_back(State& state) const;

  Device& device_;
  Worker worker_;
  Order order_;
  Board board_;
};

}  // namespace warpwalk
