// Posts partial results until the worker has complete ones.
#include "app/worker/preview.hpp"

#include <algorithm>

namespace warpwalk {
namespace {

/// A run that is recorded within this time is shown whole, since its input would only flash.
constexpr std::chrono::milliseconds short_recording(25);

}  // namespace

void Worker::Preview::show_input(std::unique_ptr<RunSource> input) {
  const Lock lock(worker_.mutex_);
  context_ = std::make_unique<QueryContext>(spec_, std::move(input));
  began_ = Clock::now();
  answering_ = {};
  // One setting's run takes about as long as the last one's.
  const bool is_due = last_duration_ > short_recording;
  is_answering_ = is_due;
  thread_ = std::thread([this, due = is_due ? began_ : began_ + short_recording] { serve(due); });
}

void Worker::Preview::end(Lock& lock) {
  if (!thread_.joinable()) return;
  const Clock::duration duration = Clock::now() - began_ - answering_;
  // A recording that was cancelled shows only how long it takes at least.
  last_duration_ = worker_.context_lost_ ? std::max(last_duration_, duration) : duration;
  is_ending_ = true;
  worker_.changed_.notify_all();
  lock.unlock();
  thread_.join();
  context_ = nullptr;
  lock.lock();
  is_ending_ = is_shown_ = false;
}

std::optional<Priority> Worker::Preview::next_priority() const {
  if (!is_shown_) return cancelled() ? std::nullopt : std::optional(Priority::picture);
  if (worker_.request_.spec != spec_) return std::nullopt;
  for (const Priority priority : {Priority::picture, Priority::detail}) {
    if (!worker_.results_.satisfies(worker_.request_, priority)) return priority;
  }
  return std::nullopt;
}

void Worker::Preview::serve(Clock::time_point due) {
  Lock lock(worker_.mutex_);
  worker_.changed_.wait_until(lock, due, [this] { return is_ending_.load(); });
  while (!is_ending_) {
    const std::optional<Priority> priority = next_priority();
    is_answering_ = priority.has_value();
    if (priority) {
      answer(*priority, lock);
    } else {
      is_answering_.notify_all();
      worker_.changed_.wait(lock);
    }
  }
  is_answering_ = false;
  is_answering_.notify_all();
}

void Worker::Preview::answer(Priority priority, Lock& lock) {
  const Request request = worker_.request_;
  Results results{spec_, context_->source().share_run_info(), 0};
  if (is_shown_) results.by_slot = worker_.results_.by_slot;
  std::erase_if(results.by_slot,
                [&](const auto& entry) { return !request.tasks.contains(entry.first); });
  lock.unlock();
  const Clock::time_point start = Clock::now();
  bool is_whole = true;
  for (const auto& [slot, task] : request.tasks) {
    if (task->priority != priority || results.answers(slot, *task)) continue;
    Results::Result& result = results.by_slot[slot] = {task, nullptr, 0};
    try {
      auto answer = task->answer(*context_);
      context_->device().synchronize();
      result.answer = std::move(answer);
    } catch (const Cancelled&) {
      is_whole = false;
      break;
    } catch (const std::exception&) {
      continue;  // The query is asked of the whole run too, which reports the failure.
    }
  }
  lock.lock();
  answering_ += Clock::now() - start;
  if (!is_whole || is_ending_) return;
  is_shown_ = true;
  worker_.results_ = std::move(results);
  if (!worker_.posted_) worker_.posted_ = Clock::now();
  worker_.set_deadline();
  worker_.changed_.notify_all();
  worker_.wake_();
}

}  // namespace warpwalk
