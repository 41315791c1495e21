// Picks the most urgent job, does it with the lock released, and posts the result.
#include "app/state/worker.hpp"

#include <algorithm>

namespace warpwalk {
namespace {

using namespace std::chrono_literals;

/// An outdated step that is ready within this time is still shown, so a drag gives pictures.
constexpr auto grace = 150ms;
/// How long a new step waits for its details.
constexpr auto hold = 40ms;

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

bool Board::answers(const Slot& slot, const Task& task) const {
  const auto found = postings.find(slot);
  return found != postings.end() && task.asks_the_same(*found->second.task) &&
         (task.life == Life::run || found->second.step == step);
}

bool Board::fills(const Order& order, Rank rank) const {
  if (outline == nullptr || spec != order.spec || step != std::min(order.step, outline->steps()))
    return false;
  return std::ranges::all_of(order.tasks, [&](const auto& entry) {
    return entry.second->rank > rank || answers(entry.first, *entry.second);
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

void Worker::submit(Order order) {
  const Lock lock(mutex_);
  order_ = std::move(order);
  if (refused_ != std::pair(order_.spec, order_.step)) refused_.reset();
  if (job_ && !job_->abandoned) {
    const Clock::time_point deadline =
        job_->started + (job_->kind == Job::Kind::compose ? grace : 0ms);
    cancel_at_ = is_outdated(*job_) ? deadline : Clock::time_point::max();
  }
  changed_.notify_all();
}

void Worker::enqueue(Command command) {
  const Lock lock(mutex_);
  commands_.push_back(std::move(command));
}

void Worker::abandon() {
  const Lock lock(mutex_);
  if (!job_) return;
  job_->abandoned = true;
  cancel_at_ = Clock::time_point::min();
}

Worker::News Worker::collect() {
  const Lock lock(mutex_);
  News news = std::exchange(news_, {});
  if (posted_ &&
      (!next_job() || Clock::now() >= *posted_ + hold || !board_.fills(order_, Rank::picture))) {
    news.board = board_;
    posted_.reset();
  }
  return news;
}

bool Worker::has_news_or_work() const {
  const Lock lock(mutex_);
  return job_ || next_job() || posted_ || !news_.results.empty() || !news_.failures.empty();
}

void Worker::wait_until_idle() const {
  Lock lock(mutex_);
  changed_.wait(lock, [this] { return !job_ && !next_job(); });
}

std::optional<Worker::Labour> Worker::labour() const {
  const Lock lock(mutex_);
  if (!job_) return std::nullopt;
  return Labour{task_, fraction_, Clock::now() - job_->started, job_->kind != Job::Kind::query};
}

void Worker::show(const char* task, double fraction) {
  // The replays within a longer task would only make its bar flicker.
  if (std::string_view(task) == "Replaying" && *task_.load() != '\0' && task_ != task) return;
  task_ = task;
  fraction_ = fraction;
}

std::optional<Worker::Job> Worker::next_job() const {
  if (order_.spec.lab == nullptr || refused_) return std::nullopt;
  if (scene_lost_ || !board_.fills(order_, Rank::picture)) {
    return Job{.kind = Job::Kind::compose, .spec = order_.spec, .step = order_.step};
  }
  if (!commands_.empty()) return Job{Job::Kind::command};
  std::optional<Job> best;
  for (const auto& [slot, task] : order_.tasks) {
    if (board_.answers(slot, *task) || (best && best->task->rank <= task->rank)) continue;
    best = Job{Job::Kind::query, slot, task};
  }
  return best;
}

bool Worker::is_outdated(const Job& job) const {
  if (job.kind == Job::Kind::command) return false;
  if (job.kind == Job::Kind::compose)
    return job.spec != order_.spec || (job.step != order_.step && !scene_lost_);
  const auto wanted = order_.tasks.find(job.slot);
  const auto more_urgent = static_cast<Rank>(static_cast<int>(job.task->rank) - 1);
  return wanted == order_.tasks.end() || !wanted->second->asks_the_same(*job.task) ||
         !commands_.empty() || !board_.fills(order_, more_urgent);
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
      if (job_->abandoned && job.kind == Job::Kind::compose) refused_ = {job.spec, job.step};
    } catch (const std::exception&) {
      const bool composing = job.kind == Job::Kind::compose;
      news_.failures.push_back(
          {std::current_exception(), composing ? std::optional(job.spec) : std::nullopt});
      if (job.kind == Job::Kind::query) post(job, nullptr);
      if (composing) refused_ = {job.spec, order_.step};
    }
    if (refused_ && refused_->first != order_.spec) refused_.reset();
    job_.reset();
    changed_.notify_all();
    wake_();
  }
}

void Worker::perform(const Job& job, Lock& lock) {
  if (job.kind == Job::Kind::compose) return compose(job.spec, lock);
  scene_->step = board_.step;
  if (job.kind == Job::Kind::query) {
    post(job, [&] {
      const Unlocked unlocked(lock);
      auto answer = job.task->answer(*scene_);
      device_.synchronize();
      return answer;
    }());
    return;
  }
  const Command command = std::move(commands_.front());
  commands_.pop_front();
  auto result = [&] {
    const Unlocked unlocked(lock);
    return command(*scene_);
  }();
  news_.results.push_back(std::move(result));
}

void Worker::post(const Job& job, std::shared_ptr<const void> answer) {
  board_.postings[job.slot] = {job.task, std::move(answer), board_.step};
  if (!posted_) posted_ = Clock::now();
}

void Worker::record(const Spec& spec) {
  // Files are read and compiled first, so that a faulty one costs the present run nothing.
  const Recipe recipe = inputs_.recipe_for(spec, *this);
  if (recipe.program != nullptr) recipe.program->compile(spec.runner(device_), *this);
  scene_ = nullptr;
  scene_ = std::make_unique<Scene>(spec.runner(device_), static_cast<Progress&>(*this), recipe);
  scene_spec_ = spec;
  task_ = "";
}

void Worker::compose(const Spec& spec, Lock& lock) {
  if (scene_ == nullptr || scene_spec_ != spec) {
    scene_lost_ = true;
    const Unlocked unlocked(lock);
    record(spec);
  }
  const Order order = order_;
  job_->step = order.step;
  Board board{spec, scene_->experiment.share_outline(),
              std::min(order.step, scene_->script().steps())};
  if (board.outline == board_.outline) board.postings = board_.postings;
  std::erase_if(board.postings,
                [&](const auto& entry) { return !order.tasks.contains(entry.first); });
  {
    const Unlocked unlocked(lock);
    scene_->step = board.step;
    for (const auto& [slot, task] : order.tasks) {
      if (task->rank != Rank::picture || board.answers(slot, *task)) continue;
      board.postings[slot] = {task, task->answer(*scene_), board.step};
    }
    // The GL thread copies pictures on a stream of its own.
    device_.synchronize();
  }
  scene_lost_ = false;
  board_ = std::move(board);
  if (!posted_) posted_ = Clock::now();
}

}  // namespace warpwalk
