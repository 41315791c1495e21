// A query: a question about the run that a view asks and the worker answers.
//
// A query is a small struct that compares with ==, and has
//   using Answer = ...;
//   static constexpr Priority priority = ...;
//   static constexpr Validity validity = ...;
//   Answer answer(QueryContext&) const;
// The run may have changed by the time it is answered, so it refers to buffers by name and clamps
// its numbers.
#pragma once

#include <cstdint>
#include <memory>

namespace warpwalk {

class QueryContext;

enum class Priority : std::uint8_t {
  picture,     ///< A step is shown only when all of these are answered, so they always agree.
  detail,      ///< Shown when it is ready. `picture` queries come first.
  background,  ///< May take long. All other queries come first.
};

/// When an answer may be shown.
enum class Validity : std::uint8_t {
  step,            ///< Only at the step for which it was computed.
  until_replaced,  ///< Also at another step, until the answer for that step arrives.
  run,             ///< It is the same at every step.
};

/// A query of any type.
class Task {
 public:
  Task(Priority task_priority, Validity task_validity)
      : priority(task_priority), validity(task_validity) {}
  virtual ~Task() = default;

  /// `other` holds a query of the same type.
  virtual bool asks_the_same(const Task& other) const = 0;
  virtual std::shared_ptr<const void> answer(QueryContext& context) const = 0;

  const Priority priority;
  const Validity validity;
};

template <class Query>
class TaskOf final : public Task {
 public:
  explicit TaskOf(Query asked) : Task(Query::priority, Query::validity), query(std::move(asked)) {}

  bool asks_the_same(const Task& other) const override {
    return query == static_cast<const TaskOf&>(other).query;
  }
  std::shared_ptr<const void> answer(QueryContext& context) const override {
    return std::make_shared<typename Query::Answer>(query.answer(context));
  }

  const Query query;
};

/// The latest answer to a kind of query. It is valid until the next frame begins.
template <class Query>
struct Reply {
  /// The query that was answered. It may be older than the latest one.
  const Query* query = nullptr;
  const typename Query::Answer* answer = nullptr;
  int step = 0;

  explicit operator bool() const { return answer != nullptr; }
  const typename Query::Answer* operator->() const { return answer; }
  const typename Query::Answer& operator*() const { return *answer; }
};

}  // namespace warpwalk
