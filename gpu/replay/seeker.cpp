// Replays from checkpoints, and halves the gaps between them before steps back get there.
#include "gpu/replay/seeker.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "gpu/base/cancel_scope.hpp"

namespace warpwalk {
namespace {

/// The number of stages between checkpoints, while a run is recorded or played forwards.
constexpr int checkpoint_interval = 8;
/// A gap is halved once its urgency is above this.
constexpr double tolerable_urgency = 0.5;
/// What a step back and its work ahead may cost, in typical stages. It is raised by the urgency.
constexpr double usual_allowance = 2;
constexpr double largest_allowance = 8;

/// Added to each distance, so that the gap that is next is not infinitely urgent.
constexpr double least_distance = 2;
/// Room for halving a gap is never taken from one that would be nearly as urgent, or the two would
/// take it from each other for ever.
constexpr double urgency_margin = 0.9;

constexpr const char* first_run_task = "Running the algorithm";

/// A buffer that is written may be read too.
double cost_of(const Timeline& timeline, const Stage& stage) {
  double bytes = 1;
  for (const BufferUse& use : stage.uses) {
    if (!use.shared)
      bytes += (use.written ? 2.0 : 1.0) * use.length * timeline.buffers[use.buffer].type.size;
  }
  return bytes;
}

}  // namespace

Seeker::Seeker(Device& device, Progress& progress, const Timeline& timeline,
               const std::vector<NativeCall>& calls, std::size_t budget, unsigned char fill)
    : device_(device),
      progress_(progress),
      timeline_(timeline),
      calls_(calls),
      store_(device, timeline, budget, fill,
             [this](int before, int after) {
               update_costs();
               return urgency(before, after);
             }),
      executor_(device, timeline, store_, progress) {}

void Seeker::update_costs() {
  while (costs_.size() <= timeline_.stages.size()) {
    const double cost = cost_of(timeline_, timeline_.stages[costs_.size() - 1]);
    costs_.push_back(costs_.back() + cost);
    squared_costs_ += cost * cost;
  }
}

int Seeker::step_at(int stages_done) const {
  return stages_done == 0 ? 0 : timeline_.stages[stages_done - 1].last_step();
}

double Seeker::urgency(int before, int after) const {
  const double typical = squared_costs_ / costs_.back();
  // Only a jump needs a checkpoint ahead, and one step is as likely its target as another.
  if (!focus_ || step_at(before) >= *focus_)
    return (costs_[after - 1] - costs_[before]) / typical / timeline_.steps();
  const int last = std::min(after - 1, timeline_.stage_index(*focus_) + 1);
  const int distance = after < std::ssize(costs_) ? std::max(*focus_ - step_at(after), 0) : 0;
  return (costs_[last] - costs_[before]) / typical / (distance + least_distance);
}

void Seeker::run_stage(int index) {
  update_costs();
  const Stage& stage = timeline_.stages[index];
  const NativeCall& call = calls_[index];
  const std::size_t copied = call.overwrites ? 0 : store_.bytes_for(stage);
  spent_ += costs_[index + 1] - costs_[index] + 2.0 * static_cast<double>(copied);
  executor_.prepare(stage, call.overwrites);
  executor_.run(call);
}

void Seeker::arrive(int stages_done) {
  store_.mark_contents(stages_done);
  stages_done_ = stages_done;
  furthest_ = std::max(furthest_, stages_done);
}

void Seeker::arrive_at_end() {
  const int end = static_cast<int>(timeline_.stages.size());
  arrive(end);
  // No replay may cross an unordered stage.
  if (timeline_.stages.back().unordered) store_.checkpoint(end, true);
  if (end % checkpoint_interval == 0) store_.checkpoint(end, false);
}

void Seeker::go_to(int stages_done) {
  focus_ = step_at(stages_done);
  has_split_gaps_ = false;
  replay(stages_done, stages_done > furthest_ ? first_run_task : "Replaying");
}

void Seeker::catch_up() { replay(static_cast<int>(timeline_.stages.size()), first_run_task); }

void Seeker::replay(int stages_done, const char* task) {
  const CancelScope scope(progress_);
  int start = store_.checkpoint_at_or_before(stages_done);
  const bool backwards = !stages_done_ || *stages_done_ > stages_done;
  if (backwards || *stages_done_ < start) {
    store_.restore(start);
    stages_done_ = start;
    store_.make_room(0);
  }
  start = *stages_done_;
  for (int index = start; index < stages_done; ++index) {
    // Checkpoint more densely near the target: another step back is likely.
    const auto left = static_cast<unsigned>(stages_done - index);
    if (index % checkpoint_interval == 0 || (backwards && std::has_single_bit(left))) {
      store_.checkpoint(index, false);
    }
    if (left % checkpoint_interval == 0) device_.synchronize();
    progress_.report(task, focus_ ? 1.0 * (index - start) / (stages_done - start) : -1);
    depart();
    run_stage(index);
    arrive(index + 1);
  }
}

std::optional<Seeker::Gap> Seeker::most_urgent_gap(int stages_done) const {
  std::optional<Gap> most;
  for (int after = stages_done; after > 0;) {
    const int before = store_.checkpoint_at_or_before(after - 1);
    const bool is_moving = goals_.contains(before);
    const double here = urgency(before, after);
    if (after - before > 1 && (is_moving || here > tolerable_urgency) &&
        (!most || here > most->urgency))
      most = {before, after, here};
    after = before;
  }
  return most;
}

bool Seeker::advance(int from, bool keeps, double limit) {
  store_.restore(from);
  // With no other holder, its buffers change in place.
  if (!keeps) store_.drop(from);
  const Stage& stage = timeline_.stages[from];
  const bool fits = store_.make_room(store_.bytes_for(stage), limit);
  if (fits) {
    run_stage(from);
    store_.mark_contents(from + 1);
    furthest_ = std::max(furthest_, from + 1);
  }
  store_.checkpoint(fits ? from + 1 : from, false);
  return fits;
}

/// Returns whether there is more to do.
bool Seeker::split_gaps(int stages_done) {
  const double typical = squared_costs_ / costs_.back();
  for (;;) {
    std::erase_if(goals_, [&](const auto& moving) {
      return moving.first >= moving.second || moving.second >= stages_done ||
             store_.checkpoint_at_or_before(moving.second) != moving.first;
    });
    const std::optional<Gap> gap = most_urgent_gap(stages_done);
    if (!gap) return false;
    if (spent_ >= typical * std::min(usual_allowance + gap->urgency, largest_allowance))
      return true;
    progress_.check();
    const auto moving = goals_.extract(gap->before);
    const int goal = moving ? moving.mapped() : gap->before + (gap->after - gap->before) / 2;
    if (!advance(gap->before, moving.empty(), urgency_margin * gap->urgency)) return false;
    goals_[gap->before + 1] = goal;
  }
}

/// Runs the next of the stages that the first run put off.
bool Seeker::run_on() {
  if (has_run_all()) return false;
  const int stages = static_cast<int>(timeline_.stages.size());
  const int from = store_.checkpoint_at_or_before(stages);
  progress_.report(first_run_task, 1.0 * from / stages);
  const bool is_needed = step_at(from) <= focus_;
  return ((is_needed || from % checkpoint_interval == 0) &&
          advance(from, true, tolerable_urgency)) ||
         (!is_needed && advance(from, false, tolerable_urgency));
}

bool Seeker::work_ahead(int step) {
  if (timeline_.stages.empty()) return false;
  const CancelScope scope(progress_);
  update_costs();
  if (std::exchange(focus_, step) != step) has_split_gaps_ = false;
  const int needed = timeline_.stage_index(step) + (timeline_.ends_at_barrier(step) ? 0 : 1);
  if (stages_done_) store_.checkpoint(*stages_done_, false);
  store_.set_aside();
  bool has_more = true;
  try {
    if (!has_split_gaps_) {
      has_split_gaps_ = !split_gaps(needed);
      has_more = !has_split_gaps_ || !has_run_all();
    } else {
      has_more = run_on();
    }
    device_.synchronize();
  } catch (...) {
    store_.take_back();
    throw;
  }
  store_.take_back();
  spent_ = 0;
  return has_more;
}

}  // namespace warpwalk
