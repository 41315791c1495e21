// A question that a view puts to the run, and the worker answers.
//
// A query is a small struct that compares with ==, and has
//   using Answer = ...;
//   static constexpr Rank rank = ...;
//   static constexpr Life life = ...;
//   Answer answer(Scene&) const;
// It may meet another run than the one that it was written for, so it names buffers by name and
// clamps its numbers.
#pragma once

#include <cstdint>
#include <memory>

namespace warpwalk {

class QueryContext;

enum class Priority : std::uint8_t {
  picture,     ///< A step is not shown until all of these are answered, so they always agree.
  detail,      ///< Shown when it comes; gives way to pictures.
  background,  ///< May take long; gives way to all else.
};

/// When an answer may be shown.
enum class Validity : std::uint8_t {
  step,            ///< At its own step.
  until_replaced,  ///< At another step too, until the answer for that one comes.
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
  const Query* query = nullptr;  ///< What was asked, which may not be what is wanted by now.
  const typename Query::Answer* answer = nullptr;
  int step = 0;

  explicit operator bool() const { return answer != nullptr; }
  const typename Query::Answer* operator->() const { return answer; }
  const typename Query::Answer& operator*() const { return *answer; }
};

}  // namespace warpwalk
