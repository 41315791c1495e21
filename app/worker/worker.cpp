// Picks the most urgent job, does it with the lock released, and posts the result.
#include "app/worker/worker.hpp"

#include <algorithm>

#include "app/worker/preview.hpp"
#include "app/worker/queries/warp.hpp"
#include "app/worker/query_cache.hpp"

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
    : device_(device),
      wake_(std::move(wake)),
      preview_(std::make_unique<Preview>(*this)),
      thread_([this] { work(); }) {}

Worker::~Worker() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
    cancel_at_ = Clock::time_point::min();
  }
  changed_.notify_all();
  thread_.join();
  Lock lock(mutex_);
  preview_->end(lock);
}

void Worker::submit(Request request) {
  const Lock lock(mutex_);
  request_ = std::move(request);
  if (refused_ != std::pair(request_.spec, request_.position)) refused_.reset();
  set_deadline();
  changed_.notify_all();
}

void Worker::set_deadline() {
  if (!job_ || job_->abandoned || stopping_) return;
  const bool has_grace = job_->kind == Job::Kind::compose && !preview_->is_shown();
  cancel_at_ =
      is_outdated(*job_) ? job_->started + (has_grace ? grace : 0ms) : Clock::time_point::max();
}

bool Worker::cancelled() const {
  if (is_past_deadline()) return true;
  preview_->wait_for_turn();
  return false;
}

void Worker::enqueue(WorkerCommand command) {
  const Lock lock(mutex_);
  if (preview_->is_shown()) {
    // It is meant for the step that the user sees.
    command = [on_input = std::move(command)](QueryContext& context) {
      context.go_to(0);
      return on_input(context);
    };
  }
  commands_.push_back(std::move(command));
}

void Worker::abandon() {
  const Lock lock(mutex_);
  if (!job_) return;
  job_->abandoned = true;
  cancel_at_ = Clock::time_point::min();
}

bool Worker::is_ready_to_show() const {
  // The background queries of a large run take far longer than `hold`.
  return !next_needed_job() || Clock::now() >= *posted_ + hold || results_.run_info->is_partial ||
         !results_.satisfies(request_, Priority::picture) ||
         (!results_.run_info->is_quick_to_check && results_.satisfies(request_, Priority::detail));
}

Worker::Updates Worker::collect() {
  const Lock lock(mutex_);
  Updates updates = std::exchange(updates_, {});
  if (posted_ && is_ready_to_show()) {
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

void Worker::wait_for_picture() const {
  Lock lock(mutex_);
  changed_.wait(lock, [this] {
    return results_.satisfies(request_, Priority::detail) || (!job_ && !next_job());
  });
}

std::optional<Worker::JobProgress> Worker::job_progress() const {
  const Lock lock(mutex_);
  if (!job_) return std::nullopt;
  const bool blocks_views = job_->kind == Job::Kind::command ||
                            (job_->kind == Job::Kind::compose && !preview_->is_shown());
  return JobProgress{task_, fraction_, Clock::now() - job_->started, blocks_views};
}

void Worker::show(const char* task, double fraction) {
  // The replays within a longer task would only make its bar flicker.
  if (std::string_view(task) == "Replaying" && *task_.load() != '\0' && task_ != task) return;
  task_ = task;
  fraction_ = fraction;
}

std::optional<Worker::Job> Worker::next_job() const {
  const bool may_work_ahead = request_.works_ahead && !refused_ && !context_lost_;
  if (may_work_ahead && has_stepped_back_ && !is_outdated({Job::Kind::after_step_back}))
    return Job{Job::Kind::after_step_back};
  if (std::optional<Job> needed = next_needed_job()) return needed;
  if (may_work_ahead && has_work_ahead_ && !has_declined_work_ahead_)
    return Job{Job::Kind::work_ahead};
  return std::nullopt;
}

std::optional<Worker::Job> Worker::next_needed_job() const {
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
    return job.spec != request_.spec || (job.position != request_.position && !is_recording_);
  if (job.kind == Job::Kind::work_ahead) return !request_.works_ahead || next_needed_job();
  if (job.kind == Job::Kind::after_step_back) {
    const int back = results_.position.step - request_.position.step;
    return request_.spec != results_.spec || back < 0 || back > 2;
  }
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
    has_stepped_back_ = false;
    has_work_ahead_ = true;
    try {
      perform(job, lock);
    } catch (const Cancelled&) {
      if (job_->abandoned && job.kind == Job::Kind::work_ahead) has_declined_work_ahead_ = true;
      if (job_->abandoned && job.kind == Job::Kind::query) post(job, nullptr);
      if (job_->abandoned && job.kind == Job::Kind::compose) refused_ = {job.spec, job.position};
    } catch (const std::exception&) {
      if (job.kind >= Job::Kind::after_step_back) has_declined_work_ahead_ = true;
      const bool composing = job.kind == Job::Kind::compose;
      updates_.failures.push_back(
          {std::current_exception(), composing ? std::optional(job.spec) : std::nullopt});
      if (job.kind == Job::Kind::query) post(job, nullptr);
      if (composing) refused_ = {job.spec, request_.position};
    }
    if (refused_ && refused_->first != request_.spec) refused_.reset();
    is_recording_ = false;
    job_.reset();
    changed_.notify_all();
    wake_();
  }
}

void Worker::perform(const Job& job, Lock& lock) {
  if (job.kind == Job::Kind::compose) return compose(job.spec, lock);
  if (job.kind >= Job::Kind::after_step_back) return work_ahead(job, lock);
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

void Worker::work_ahead(const Job& job, Lock& lock) {
  const int step = results_.position.step;
  bool has_more = false;
  {
    const Unlocked unlocked(lock);
    do {
      check();
      has_more = context_->source().work_ahead(step);
    } while (has_more && job.kind == Job::Kind::work_ahead);
  }
  has_work_ahead_ = has_more;
}

void Worker::record(const Spec& spec, Lock& lock) {
  is_recording_ = true;
  has_declined_work_ahead_ = false;
  InputViewer* viewer = request_.shows_input_first ? preview_.get() : nullptr;
  // Read and compile files first, so that the current run survives an invalid file.
  const StartRun start = [&] {
    const Unlocked unlocked(lock);
    return loader_.load(spec, spec.runner(device_), *this, viewer);
  }();
  preview_->end(lock);
  preview_->expect(spec);
  {
    const Unlocked unlocked(lock);
    context_ = nullptr;
    context_ = std::make_unique<QueryContext>(spec, start());
  }
  task_ = "";
  is_recording_ = false;
}

void Worker::compose(const Spec& spec, Lock& lock) {
  if (context_ == nullptr || context_->spec != spec) {
    context_lost_ = true;
    record(spec, lock);
  }
  const Request request = request_;
  job_->position = request.position;
  set_deadline();
  Results results{spec, context_->source().share_run_info(),
                  clamped(request.position, context_->run_info())};
  if (results.run_info == results_.run_info) results.by_slot = results_.by_slot;
  const bool goes_forwards =
      results.run_info == results_.run_info && results.position.step > results_.position.step;
  std::erase_if(results.by_slot,
                [&](const auto& entry) { return !request.tasks.contains(entry.first); });
  {
    const Unlocked unlocked(lock);
    context_->go_to(results.position);
    // The caption of the last step may tell of the result, even if no picture needs it. Going
    // forwards, launches that no picture needs would otherwise all delay a later step.
    if (context_->run_info().can.editable &&
        (goes_forwards || results.position == context_->run_info().steps()))
      context_->source().seek(results.position);
    for (const auto& [slot, task] : request.tasks) {
      if (task->priority != Priority::picture || results.answers(slot, *task)) continue;
      results.by_slot[slot] = {task, task->answer(*context_), results.position};
    }
    results.new_pictures = std::exchange(context_->cache().new_pictures, {});
    // The GL thread copies pictures on a stream of its own.
    device_.synchronize();
  }
  context_lost_ = false;
  preview_->end(lock);
  has_stepped_back_ = results.run_info == results_.run_info && !results.position.line &&
                      results.position.step == results_.position.step - 1;
  results_ = std::move(results);
  if (!posted_) posted_ = Clock::now();
}

}  // namespace warpwalk
