// Seeks by restoring the nearest checkpoint and replaying from it.
#include "gpu/replay/replay.hpp"

#include <algorithm>
#include <utility>

#include "gpu/base/cancel_scope.hpp"
#include "gpu/replay/first_run.hpp"
#include "gpu/replay/interpreted_launch.hpp"

namespace warpwalk {

std::vector<SharedInput> share(std::vector<InputBuffer> inputs) {
  std::vector<SharedInput> shared;
  shared.reserve(inputs.size());
  for (InputBuffer& input : inputs)
    shared.push_back({std::move(input.info), std::make_shared<Memory>(std::move(input.memory))});
  return shared;
}

Replay::Replay(Device& device, Progress& progress, const std::vector<SharedInput>& inputs,
               const Code& code, const Settings& settings, std::size_t budget,
               const ExecutionPolicy& policy)
    : RunSource(device, progress),
      timeline_(std::make_shared<Timeline>()),
      seeker_(std::make_unique<Seeker>(device, progress, *timeline_, calls_, budget, policy.fill)),
      store_(seeker_->store()),
      executor_(seeker_->executor()) {
  run_info_->timeline = timeline_;
  run_info_->can = {.trace = true, .lines = true, .launches = true};
  for (const SharedInput& input : inputs) {
    const int buffer = static_cast<int>(timeline_->buffers.size());
    timeline_->buffers.emplace_back(input.info).input = true;
    timeline_->initial.push_back(
        {buffer + 1, static_cast<int>(input.memory->bytes() / input.info.type.size)});
    store_.adopt(buffer, input.memory, timeline_->initial.back());
  }
  timeline_->choose_primary();
  store_.checkpoint(0, true);
  record(code, settings, {device, progress, *timeline_, *seeker_, policy, calls_});
}

Replay::~Replay() = default;

Memory Replay::allocate(std::size_t bytes) { return store_.allocate(bytes); }

bool Replay::has_run_all() const { return seeker_->has_run_all(); }

bool Replay::work_ahead(int step) {
  viewed_.clear();
  return seeker_->work_ahead(step);
}

bool Replay::shows_interpreted_launch() const {
  return std::ranges::any_of(
      calls_, [](const NativeCall& call) { return call.execution != Execution::native; });
}

void Replay::go_to(int stages_done) {
  prepared_.reset();
  barrier_step_.reset();
  shared_.clear();
  seeker_->go_to(stages_done);
}

const NativeCall& Replay::enter(int stage) {
  progress_.check();
  if (std::exchange(prepared_, std::nullopt) == stage) return calls_[stage];
  const CancelScope scope(progress_);
  if (viewed_step_ < timeline_->stages[stage].first_step ||
      viewed_step_ > timeline_->stages[stage].last_step())
    viewed_.clear();
  go_to(stage);
  store_.checkpoint(stage, false);
  seeker_->depart();
  executor_.prepare(timeline_->stages[stage]);
  return calls_[stage];
}

InterpretedLaunch Replay::load(int stage) {
  const NativeCall& call = enter(stage);
  prepared_ = stage;
  return {device_, *timeline_, store_, call};
}

void Replay::leave(int stage) {
  if (!timeline_->stages[stage].unordered) seeker_->arrive(stage + 1);
}

void Replay::seek(const Position& at) {
  // The buffers at a line are made from those before its step.
  const int step = at.line ? std::max(at.step - 1, 0) : at.step;
  const int index = timeline_->stage_index(step);
  if (std::exchange(viewed_step_, step) != step) viewed_.clear();
  if (!timeline_->ends_at_barrier(step)) {
    go_to(index + 1);
  } else if (barrier_step_ != step) {
    const CancelScope scope(progress_);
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
  if (std::exchange(viewed_step_, step) != step) viewed_.clear();
  if (!info.shared && !timeline_->ends_at_barrier(step)) {
    const Content content = timeline_->content(timeline_->stage_index(step) + 1, buffer);
    if (const auto memory = store_.find(buffer, content))
      return {&info, viewed_.try_emplace(buffer, memory).first->second->data(), length};
  }
  seek(step);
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

void Replay::stop_before(int stage) {
  go_to(stage);
  store_.drop(stage + 1);
}

double Replay::time_run(std::string_view only) {
  viewed_.clear();
  go_to(0);
  seeker_->depart();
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
  seeker_->arrive(static_cast<int>(stages.size()));
  return seconds;
}

}  // namespace warpwalk
