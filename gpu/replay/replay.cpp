// Seeks by restoring the nearest checkpoint and replaying from it.
#include "gpu/replay/replay.hpp"

#include <algorithm>
#include <bit>

namespace warpwalk {

Replay::Replay(Device& device, Progress& progress, std::vector<InputBuffer> inputs,
               const Code& code, const Settings& settings, std::size_t budget,
               ExecutionPolicy policy)
    : device_(device),
      progress_(progress),
      timeline_(std::make_shared<Timeline>()),
      delegate_(code.delegate),
      store_(device, *timeline_, budget),
      executor_(device, *timeline_, store_, progress, delegate_.get()) {
  timeline_->policy = policy;
  for (InputBuffer& input : inputs) {
    const int buffer = static_cast<int>(timeline_->buffers.size());
    input.info.input = true;
    timeline_->buffers.push_back(input.info);
    timeline_->initial.push_back({buffer + 1, input.length()});
    store_.adopt(buffer, std::move(input.memory), timeline_->initial.back());
  }
  store_.checkpoint(0, true);
  kept_ = record(code, settings, {device, progress, *timeline_, store_, executor_});
  stages_done_ = static_cast<int>(timeline_->stages.size());
}

Replay::Replay(Device& device, Progress& progress, const Timeline& timeline,
               std::shared_ptr<const Archive> archive)
    : device_(device),
      progress_(progress),
      timeline_(std::make_shared<Timeline>(timeline)),
      archive_(std::move(archive)),
      store_(device, *timeline_, 0),
      executor_(device, *timeline_, store_, progress) {}

const unsigned char* Replay::load(int step, int buffer) {
  Loaded& held = loaded_[buffer];
  if (const std::uint64_t version = archive_->version(step, buffer); held.version != version) {
    held = {};
    held.memory = {device_, std::size_t{1} * timeline_->length(step, buffer) *
                                timeline_->buffers[buffer].type.size};
    archive_->fetch(step, buffer, device_, held.memory.data(), progress_);
    held.version = version;
  }
  return held.memory.data();
}

void Replay::go_to(int stages_done) {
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
    // Who steps back once will do so again, so the way there is strewn ever more densely.
    const auto left = static_cast<unsigned>(stages_done - index);
    if (index % checkpoint_interval == 0 || (backwards && std::has_single_bit(left))) {
      store_.checkpoint(index, false);
    }
    if (left % checkpoint_interval == 0) device_.synchronize();
    progress_.report("Replaying", static_cast<double>(index - start) / (stages_done - start));
    stages_done_.reset();
    executor_.prepare(timeline_->stages[index]);
    executor_.run(timeline_->stages[index]);
    leave(index);
  }
}

const Stage& Replay::enter(int stage) {
  progress_.check();
  go_to(stage);
  store_.checkpoint(stage, false);
  stages_done_.reset();
  executor_.prepare(timeline_->stages[stage]);
  return timeline_->stages[stage];
}

void Replay::leave(int stage) {
  if (timeline_->stages[stage].unordered) return;
  store_.settle(stage + 1);
  stages_done_ = stage + 1;
}

void Replay::seek(int step) {
  if (archive_ != nullptr) return;
  const int index = timeline_->stage_index(step);
  if (!timeline_->ends_at_barrier(step)) {
    go_to(index + 1);
  } else if (barrier_step_ != step) {
    const Stage& stage = enter(index);
    const int stop = timeline_->barriers_before(step) + 1;
    shared_ = stage.unordered ? executor_.apply_log(stage, kept_.at(index), stop)
                              : executor_.run(stage, {.stop = stop}).shared;
    barrier_step_ = step;
  }
}

BufferView Replay::view(int step, int buffer) {
  const BufferInfo& info = timeline_->buffers[buffer];
  const int length = std::max(timeline_->length(step, buffer), 0);
  if (length == 0) return {&info, nullptr, 0};
  if (archive_ != nullptr) return {&info, load(step, buffer), length};
  // A buffer that is the same here as at `step` needs no seek.
  const bool at_hand =
      !info.shared && !timeline_->ends_at_barrier(step) &&
      store_.holds(buffer, timeline_->content(timeline_->stage_index(step) + 1, buffer));
  if (!at_hand) seek(step);
  const void* data = info.shared ? shared_.at(buffer).data() : store_.data(buffer);
  return {&info, static_cast<const unsigned char*>(data), length};
}

std::vector<Value> Replay::read(int step, int buffer, int first, int count) {
  count = std::min(count, timeline_->length(step, buffer) - first);
  std::vector<Value> values;
  if (first < 0 || count <= 0) return values;
  const BufferView cells = view(step, buffer);
  const std::size_t size = cells.info->type.size;
  std::vector<unsigned char> bytes(count * size);
  device_.download(bytes.data(), cells.data + first * size, bytes.size());
  values.reserve(count);
  for (int cell = 0; cell < count; ++cell) values.emplace_back(&bytes[cell * size], size);
  return values;
}

std::optional<Observation> Replay::observe(int stage, const Probe& probe) {
  if (!timeline_->stages[stage].traceable()) return std::nullopt;
  if (timeline_->stages[stage].unordered) {
    const auto kept = kept_.find(stage);
    if (kept == kept_.end()) return std::nullopt;
    Observation seen{.log = kept->second};
    if (!probe.log_syncs) std::erase_if(seen.log, std::mem_fn(&Access::synchronizes));
    seen.accesses = seen.log.size();
    return seen;
  }
  return rerun(stage, probe);
}

Observation Replay::rerun(int stage, const Probe& probe) {
  Observation seen = executor_.run(enter(stage), probe);
  leave(stage);
  return seen;
}

double Replay::time(int stage) {
  const double seconds = executor_.time(enter(stage));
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
    // Launches with nothing between them share one timer, as they would queue up in a program.
    do {
      executor_.prepare(stages[end++]);
    } while (end < stages.size() && stages[end].changes.empty() && only.empty());
    const auto work = [&] {
      for (std::size_t index = first; index < end; ++index) executor_.run(stages[index]);
    };
    if (only.empty() ? stages[first].does_work() : stages[first].name == only) {
      seconds += device_.time(work);
    } else {
      work();
    }
  }
  stages_done_ = static_cast<int>(stages.size());
  store_.settle(*stages_done_);
  return seconds;
}

}  // namespace warpwalk
