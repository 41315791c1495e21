// Seeks by restoring the nearest checkpoint and replaying from it.
#include "gpu/replay/replay.hpp"

#include <algorithm>
#include <bit>

#include "gpu/replay/interpreted_launch.hpp"

namespace warpwalk {

Replay::Replay(Device& device, Progress& progress, std::vector<InputBuffer> inputs,
               const Code& code, const Settings& settings, std::size_t budget,
               ExecutionPolicy policy)
    : RunSource(device, progress),
      timeline_(std::make_shared<Timeline>()),
      store_(device, *timeline_, budget, policy.fill),
      executor_(device, *timeline_, store_, progress) {
  run_info_->timeline = timeline_;
  run_info_->can = {.trace = true, .lines = true, .launches = true};
  for (InputBuffer& input : inputs) {
    const int buffer = static_cast<int>(timeline_->buffers.size());
    input.info.input = true;
    timeline_->buffers.push_back(input.info);
    timeline_->initial.push_back({buffer + 1, input.length()});
    store_.adopt(buffer, std::move(input.memory), timeline_->initial.back());
  }
  timeline_->choose_primary();
  store_.checkpoint(0, true);
  record(code, settings, {device, progress, *timeline_, store_, executor_, policy, calls_});
  stages_done_ = static_cast<int>(timeline_->stages.size());
}

bool Replay::shows_interpreted_launch() const {
  return std::ranges::any_of(
      calls_, [](const NativeCall& call) { return call.execution != Execution::native; });
}

void Replay::go_to(int stages_done) {
  prepared_.reset();
  barrier_step_.reset();
  shared_.clear();
  store_.focus_on(stages_done);
  // The checkpoint after an unordered stage is pinned, so no replay ever crosses one.
  int start = store_.checkpoint_at_or_before(stages_done);
  const std::optional<int> was = std::exchange(stages_done_, std::nullopt);
  const bool backwards = !was || *was > stages_done;
  if (backwards || *was < start) {
    store_.restore(start);
  } else {
    start = *was;
  }
  stages_done_ = start;
  for (int index = start; index < stages_done; ++index) {
    // Checkpoint more densely near the target: another step back is likely.
    const auto left = static_cast<unsigned>(stages_done - index);
    if (index % checkpoint_interval == 0 || (backwards && std::has_single_bit(left))) {
      store_.checkpoint(index, false);
    }
    if (left % checkpoint_interval == 0) device_.synchronize();
    progress_.report("Replaying", static_cast<double>(index - start) / (stages_done - start));
    stages_done_.reset();
    executor_.prepare(timeline_->stages[index]);
    executor_.run(calls_[index]);
    leave(index);
  }
}

const NativeCall& Replay::enter(int stage) {
  progress_.check();
  if (std::exchange(prepared_, std::nullopt) == stage) return calls_[stage];
  go_to(stage);
  store_.checkpoint(stage, false);
  stages_done_.reset();
  executor_.prepare(timeline_->stages[stage]);
  return calls_[stage];
}

InterpretedLaunch Replay::load(int stage) {
  const NativeCall& call = enter(stage);
  prepared_ = stage;
  return {device_, *timeline_, store_, call};
}

void Replay::leave(int stage) {
  if (timeline_->stages[stage].unordered) return;
  store_.mark_contents(stage + 1);
  stages_done_ = stage + 1;
}

void Replay::seek(const Position& at) {
  // The buffers at a line are made from those before its step.
  const int step = at.line ? std::max(at.step - 1, 0) : at.step;
  const int index = timeline_->stage_index(step);
  if (!timeline_->ends_at_barrier(step)) {
    go_to(index + 1);
  } else if (barrier_step_ != step) {
    const NativeCall& call = enter(index);
    const int stop = timeline_->barriers_before(step) + 1;
    if (timeline_->stages[index].unordered) {
      InterpretedLaunch interpreted(device_, *timeline_, store_, call);
      shared_ = interpreted.run(progress_, stop).shared;
      interpreted.upload();
    } else {
      shared_ = executor_.run(call, {.stop = stop}).shared;
    }
    barrier_step_ = step;
  }
}

BufferView Replay::view(const Position& at, int buffer) {
  if (at.line) return view_at_line(at, buffer);
  const int step = at.step;
  const BufferInfo& info = timeline_->buffers[buffer];
  const int length = std::max(timeline_->length(step, buffer), 0);
  if (length == 0) return {&info, nullptr, 0};

  // No seek is needed if the buffer already has its contents of `step`.
  const bool is_current =
      !info.shared && !timeline_->ends_at_barrier(step) &&
      store_.holds(buffer, timeline_->content(timeline_->stage_index(step) + 1, buffer));
  if (!is_current) seek(step);
  const void* data = info.shared ? shared_.at(buffer).data() : store_.data(buffer);
  return {&info, static_cast<const unsigned char*>(data), length};
}

Observation Replay::rerun(int stage, const Probe& probe) {
  Outcome seen =
      executor_.run(enter(stage), {.count_barriers = probe.count_barriers, .count_accesses = true});
  leave(stage);
  return {.barriers = std::move(seen.barriers), .accesses = seen.accesses};
}

double Replay::time(int stage) {
  const NativeCall& call = enter(stage);
  const double seconds = device_.time([&] { executor_.run(call); });
  leave(stage);
  return seconds;
}

double Replay::time_run(std::string_view only) {
  go_to(0);
  stages_done_.reset();
  const std::vector<Stage>& stages = timeline_->stages;
  double seconds = 0;
  for (std::size_t first = 0, end = 0; first < stages.size(); first = end) {
    progress_.check();
    // Consecutive launches share one timer, because a program would queue them without waiting.
    do {
      executor_.prepare(stages[end++]);
    } while (end < stages.size() && stages[end].changes.empty() && only.empty());
    const auto work = [&] {
      for (std::size_t index = first; index < end; ++index) executor_.run(calls_[index]);
    };
    if (only.empty() ? stages[first].does_work() : stages[first].name == only) {
      seconds += device_.time(work);
    } else {
      work();
    }
  }
  stages_done_ = static_cast<int>(stages.size());
  store_.mark_contents(*stages_done_);
  return seconds;
}

}  // namespace warpwalk
