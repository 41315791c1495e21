// Picks the most urgent job, does it with the lock released, and posts the result.
#include "app/worker/worker.hpp"

#include <algorithm>

#include "app/worker/queries/warp.hpp"

namespace warpwalk {
namespace {

using namespace std::chrono_literals;

/// An outdated step that finishes within this time is still shown, so dragging gives feedback.
constexpr auto grace = 150ms;
/// How long a new step waits for its details.
constexpr auto hold = 40ms;

Position clamped(const Position& wanted, const RunInfo& run) {
  if (wanted.step > run.steps()) return run.steps();
  if (!wanted.line || !why_no_lines(run, wanted.step).empty()) return wanted.step;
  // The run may have changed since the line was chosen.
  WarpLine line =
      nearest_warp(run.timeline->stage_of(wanted.step), wanted.line->block, wanted.line->warp);
  line.line = wanted.line->line;
  return {wanted.step, line};
}

class Unlocked {
 public:
  explicit Unlocked(std::unique_lock<std::mutex>& lock) : lock_(lock) { lock_.unlock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock_.lock(); }

 private:
  std::unique_lock<std::mutex>& lock_;
};

}  // namespace

bool Results::answers(const Slot& slot, const Task& task) const {
  const auto found = by_slot.find(slot);
  return found != by_slot.end() && task.asks_the_same(*found->second.task) &&
         (task.validity == Validity::run || found->second.position == position);
}

bool Results::satisfies(const Request& request, Priority priority) const {
  if (run_info == nullptr || spec != request.spec ||
      position != clamped(request.position, *run_info))
    return false;
  return std::ranges::all_of(request.tasks, [&](const auto& entry) {
    return entry.second->priority > priority || answers(entry.first, *entry.second);
  });
}

Worker::Worker(Device& device, std::function<void()> wake)
    : device_(device), wake_(std::move(wake)), thread_([this] { work(); }) {}

Worker::~Worker() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
    cancel_at_ = Clock::time_point::min();
  }
  changed_.notify_all();
  thread_.join();
}

void Worker::submit(Request request) {
  const Lock lock(mutex_);
  request_ = std::move(request);
  if (refused_ != std::pair(request_.spec, request_.position)) refused_.reset();
  if (job_ && !job_->abandoned) {
    const Clock::time_point deadline =
        job_->started + (job_->kind == Job::Kind::compose ? grace : 0ms);
    cancel_at_ = is_outdated(*job_) ? deadline : Clock::time_point::max();
  }
  changed_.notify_all();
}

void Worker::enqueue(WorkerCommand command) {
  const Lock lock(mutex_);
  commands_.push_back(std::move(command));
}

void Worker::abandon() {
  const Lock lock(mutex_);
  if (!job_) return;
  job_->abandoned = true;
  cancel_at_ = Clock::time_point::min();
}

Worker::Updates Worker::collect() {
  const Lock lock(mutex_);
  Updates updates = std::exchange(updates_, {});
  if (posted_ && (!next_job() || Clock::now() >= *posted_ + hold ||
                  !results_.satisfies(request_, Priority::picture))) {
    updates.results = results_;
    posted_.reset();
  }
  return updates;
}

bool Worker::has_updates_or_work() const {
  const Lock lock(mutex_);
  return job_ || next_job() || posted_ || !updates_.command_results.empty() ||
         !updates_.failures.empty();
}

void Worker::wait_until_idle() const {
  Lock lock(mutex_);
  changed_.wait(lock, [this] { return !job_ && !next_job(); });
}

std::optional<Worker::JobProgress> Worker::job_progress() const {
  const Lock lock(mutex_);
  if (!job_) return std::nullopt;
  return JobProgress{task_, fraction_, Clock::now() - job_->started,
                     job_->kind != Job::Kind::query};
}

void Worker::show(const char* task, double fraction) {
  // The replays within a longer task would only make its bar flicker.
  if (std::string_view(task) == "Replaying" && *task_.load() != '\0' && task_ != task) return;
  task_ = task;
  fraction_ = fraction;
}

std::optional<Worker::Job> Worker::next_job() const {
  if (request_.spec.source == nullptr || refused_) return std::nullopt;
  if (context_lost_ || !results_.satisfies(request_, Priority::picture)) {
    return Job{.kind = Job::Kind::compose, .spec = request_.spec, .position = request_.position};
  }
  if (!commands_.empty()) return Job{Job::Kind::command};
  std::optional<Job> best;
  for (const auto& [slot, task] : request_.tasks) {
    if (results_.answers(slot, *task) || (best && best->task->priority <= task->priority)) continue;
    best = Job{Job::Kind::query, slot, task};
  }
  return best;
}

bool Worker::is_outdated(const Job& job) const {
  if (job.kind == Job::Kind::command) return false;
  if (job.kind == Job::Kind::compose)
    return job.spec != request_.spec || (job.position != request_.position && !context_lost_);
  const auto wanted = request_.tasks.find(job.slot);
  const auto more_urgent = static_cast<Priority>(static_cast<int>(job.task->priority) - 1);
  return wanted == request_.tasks.end() || !wanted->second->asks_the_same(*job.task) ||
         !commands_.empty() || !results_.satisfies(request_, more_urgent);
}

void Worker::work() {
  Lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [this] { return stopping_ || (job_ = next_job()).has_value(); });
    if (stopping_) return;
    const Job job = *job_;
    cancel_at_ = Clock::time_point::max();
    task_ = "";
    fraction_ = -1;
    try {
      perform(job, lock);
    } catch (const Cancelled&) {
      if (job_->abandoned && job.kind == Job::Kind::query) post(job, nullptr);
      if (job_->abandoned && job.kind == Job::Kind::compose) refused_ = {job.spec, job.position};
    } catch (const std::exception&) {
      const bool composing = job.kind == Job::Kind::compose;
      updates_.failures.push_back(
          {std::current_exception(), composing ? std::optional(job.spec) : std::nullopt});
      if (job.kind == Job::Kind::query) post(job, nullptr);
      if (composing) refused_ = {job.spec, request_.position};
    }
    if (refused_ && refused_->first != request_.spec) refused_.reset();
    job_.reset();
    changed_.notify_all();
    wake_();
  }
}

void Worker::perform(const Job& job, Lock& lock) {
  if (job.kind == Job::Kind::compose) return compose(job.spec, lock);
  context_->go_to(results_.position);
  if (job.kind == Job::Kind::query) {
    post(job, [&] {
      const Unlocked unlocked(lock);
      auto answer = job.task->answer(*context_);
      device_.synchronize();
      return answer;
    }());
    return;
  }
  const WorkerCommand command = std::move(commands_.front());
  commands_.pop_front();
  auto result = [&] {
    const Unlocked unlocked(lock);
    return command(*context_);
  }();
  updates_.command_results.push_back(std::move(result));
}

void Worker::post(const Job& job, std::shared_ptr<const void> answer) {
  results_.by_slot[job.slot] = {job.task, std::move(answer), results_.position};
  if (!posted_) posted_ = Clock::now();
}

void Worker::record(const Spec& spec) {
  // Read and compile files first, so that the current run survives an invalid file.
  const StartRun start = loader_.load(spec, spec.runner(device_), *this);
  context_ = nullptr;
  context_ = std::make_unique<QueryContext>(spec, start());
  task_ = "";
}

void Worker::compose(const Spec& spec, Lock& lock) {
  if (context_ == nullptr || context_->spec != spec) {
    context_lost_ = true;
    const Unlocked unlocked(lock);
    record(spec);
  }
  const Request request = request_;
  job_->position = request.position;
  Results results{spec, context_->source().share_run_info(),
                  clamped(request.position, context_->run_info())};
  if (results.run_info == results_.run_info) results.by_slot = results_.by_slot;
  std::erase_if(results.by_slot,
                [&](const auto& entry) { return !request.tasks.contains(entry.first); });
  {
    const Unlocked unlocked(lock);
    context_->go_to(results.position);
    for (const auto& [slot, task] : request.tasks) {
      if (task->priority != Priority::picture || results.answers(slot, *task)) continue;
      results.by_slot[slot] = {task, task->answer(*context_), results.position};
    }
    // The GL thread copies pictures on a stream of its own.
    device_.synchronize();
  }
  context_lost_ = false;
  results_ = std::move(results);
  if (!posted_) posted_ = Clock::now();
}

}  // namespace warpwalk
