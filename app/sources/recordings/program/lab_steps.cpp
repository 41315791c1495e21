// Merges the events of a lab's `Run` with the stages of its calls, in the order of the recording.
#include "app/sources/recordings/program/lab_steps.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "gpu/ptx/address.hpp"

namespace warpwalk {
namespace {

class LabStepFinder {
 public:
  LabStepFinder(const ProgramRecording& recording, const ProgramBuffers& buffers,
                const ProgramSteps& of_calls)
      : recording_(recording), buffers_(buffers), given_(of_calls), held_(buffers.lab_buffers) {
    timeline_.buffers = buffers.infos;
    timeline_.depends_on_thread_order = true;
    made_.program = given_.program;
    made_.notes = given_.notes;
  }

  ProgramSteps find() {
    for (const auto& [call, event] : recording_.lab_events) {
      take_stages_before(call);
      call_ = call;
      std::visit([this](const auto& each) { take(each); }, event);
    }
    take_stages_before(recording_.call_count());
    call_ = recording_.call_count();
    if (!changes_.empty()) add_stage({.name = "finish"}, {0, 0});
    show_other_buffers();
    for (const ProgramSteps::Error& error : given_.errors) take(error);
    for (int buffer = buffers_.lab_buffers; buffer < std::ssize(timeline_.buffers); ++buffer) {
      if (const std::optional<int> step = given_.timeline->buffers[buffer].freed_after)
        timeline_.buffers[buffer].freed_after = step_for(*step);
    }
    timeline_.choose_primary();
    return std::move(made_);
  }

 private:
  struct Held {
    int allocation = -1;
    int length = Content::absent;
    bool has_changed = false;  ///< Since the last stage.
  };

  int stages_done() const { return static_cast<int>(timeline_.stages.size()); }
  bool is_labs(int buffer) const { return buffer >= 0 && buffer < buffers_.lab_buffers; }

  /// The buffer that now has an allocation's bytes, where they were first given to `buffer`.
  int holder_of(int allocation, int buffer) const {
    if (!is_labs(buffer)) return buffer;
    const auto found = std::ranges::find(held_, allocation, &Held::allocation);
    return found != held_.end() ? static_cast<int>(found - held_.begin()) : -1;
  }

  void renew(int buffer) {
    Held& held = held_[buffer];
    timeline_.set_content(stages_done(), buffer, {++last_content_, held.length});
    made_.lab_allocations[last_content_] = held.allocation;
    held.has_changed = false;
  }

  /// Variables and memory from cudaMalloc, as the next stage finds them.
  void show_other_buffers() {
    for (int buffer = buffers_.lab_buffers; buffer < std::ssize(timeline_.buffers); ++buffer)
      timeline_.set_content(stages_done(), buffer, given_.timeline->content(next_stage_, buffer));
  }

  void add_stage(Stage stage, StageCost cost) {
    show_other_buffers();
    stage.changes = std::exchange(changes_, {});
    stage.phase = phase_.title;
    stage.annotations.insert(phase_.annotations.begin(), phase_.annotations.end());
    stage.first_step = timeline_.steps() + 1;
    for (const BufferUse& use : stage.uses) {
      if (is_labs(use.buffer) && use.writes_global()) held_[use.buffer].has_changed = true;
    }
    timeline_.stages.push_back(std::move(stage));
    made_.origins.push_back({call_});
    made_.costs.stages.emplace_back(cost);
    for (int buffer = 0; buffer < buffers_.lab_buffers; ++buffer) {
      if (held_[buffer].has_changed) renew(buffer);
    }
  }

  void take(const format::LabBuffer& /*declared*/) {}
  void take(const format::LabEnd& /*end*/) {}
  void take(const format::LabPhase& phase) { phase_ = phase; }

  void take(const format::LabChange& made) {
    const Change& change = made.change;
    Held& held = held_.at(change.buffer);
    if (change.kind == Change::Kind::swap) {
      std::swap(held, held_.at(change.operand));
      held_[change.operand].has_changed = held.has_changed = true;
    } else {
      held = {made.allocation, change.operand, true};
    }
    made.is_initial ? renew(change.buffer) : changes_.push_back(change);
  }

  void take(const format::LabWork& work) {
    work_.reset();
    if (work.has_launch) {
      work_ = work;
      return;
    }
    add_stage({.kind = work.is_library ? Stage::Kind::library : Stage::Kind::kernel,
               .name = work.name,
               .call = work.place,
               .grid = work.grid,
               .block = work.block,
               .uses = work.uses,
               .numbers = work.numbers},
              work.is_library ? StageCost{} : StageCost{0, 0});
  }

  /// Adds a use of the buffer that has this allocation, if it is one of the lab's.
  void use_allocation(Stage& stage, int allocation, bool written) const {
    const auto found = std::ranges::find(held_, allocation, &Held::allocation);
    if (allocation < 0 || found == held_.end()) return;
    const int buffer = static_cast<int>(found - held_.begin());
    const auto known = std::ranges::find(stage.uses, buffer, &BufferUse::buffer);
    if (known == stage.uses.end()) return stage.uses.push_back({buffer, found->length, written});
    known->written = known->written || written;
  }

  void use_pieces(Stage& stage, const std::vector<format::Piece>& pieces) const {
    for (const format::Piece& piece : pieces) use_allocation(stage, piece.allocation, true);
  }

  void take_work(const format::LabWork& work, Stage& stage) const {
    const std::optional<ptx::Kernel>& kernel = recording_.launches.at(call_).code->kernel;
    const int fixed = kernel ? kernel->static_shared_bytes : 0;
    // The arrays follow what `extern __shared__` has of the dynamic shared memory.
    for (BufferUse& use : stage.uses) {
      if (use.shared && use.shared_offset == fixed)
        use.length = work.raw_shared_bytes / timeline_.buffers[use.buffer].type.size;
    }
    stage.uses.insert(stage.uses.begin(), work.uses.begin(), work.uses.end());
    std::int64_t block_bytes = 1;
    for (BufferUse& use : stage.uses) {
      if (!use.shared) continue;
      if (is_labs(use.buffer))
        use.shared_offset += format::shared_arrays_start(fixed + work.raw_shared_bytes);
      block_bytes += std::int64_t{use.length} * timeline_.buffers[use.buffer].type.size;
    }
    stage.most_kept_blocks = most_kept_shared_bytes / block_bytes;
    stage.numbers = work.numbers;
    stage.unordered = work.unordered;
  }

  void take(const format::Launch& launch, Stage stage, StageCost cost) {
    if (const std::optional<format::LabWork> work = std::exchange(work_, std::nullopt))
      take_work(*work, stage);
    if (launch.module < 0) stage.tracing = Stage::Tracing::not_compiled_in;
    for (const format::Reach& reach : launch.reach)
      use_allocation(stage, reach.allocation, reach.written && !recording_.ran_on_gpu());
    use_pieces(stage, launch.after);
    if (stage.too_large_to_keep())
      cost.unseen_barriers += static_cast<int>(std::exchange(stage.barriers, {}).size());
    add_stage(std::move(stage), cost);
  }

  void take(const format::Transfer& transfer, Stage stage, StageCost cost) {
    if (transfer.name == format::lab_transfer) {
      // Only a library step's transfers are timed.
      if (stages_done() > 0) made_.costs.stages.back()->seconds += cost.seconds;
      return;
    }
    if (transfer.kind == format::Transfer::Kind::copy && transfer.to.allocation < 0) return;
    for (CopiedRange& copy : stage.copies) {
      copy.to_buffer = holder_of(transfer.to.allocation, copy.to_buffer);
      copy.from_buffer = holder_of(transfer.from.allocation, copy.from_buffer);
    }
    use_allocation(stage, transfer.from.allocation, false);
    use_allocation(stage, transfer.to.allocation, true);
    use_pieces(stage, transfer.pieces);
    add_stage(std::move(stage), cost);
  }

  void take_stages_before(int call) {
    for (; next_stage_ < std::ssize(given_.origins); ++next_stage_) {
      const ProgramSteps::Origin& origin = given_.origins[next_stage_];
      if (origin.call >= call) return;
      call_ = origin.call;
      Stage stage = given_.timeline->stages[next_stage_];
      std::erase_if(stage.uses, [this](const BufferUse& use) { return is_labs(use.buffer); });
      const StageCost cost = given_.costs.stages[next_stage_].value_or(StageCost());
      const int before = stages_done();
      if (const auto* transfer = std::get_if<format::Transfer>(&recording_.calls[call_])) {
        take(*transfer, std::move(stage), cost);
      } else if (!origin.is_unrecorded) {
        take(recording_.launch(call_), std::move(stage), cost);
      }
      stage_for_.push_back(stages_done() > before ? before : -stages_done() - 1);
    }
  }

  int step_for(int given_step) const {
    if (given_step == 0) return 0;
    const int stage = stage_for_[given_.timeline->stage_index(given_step)];
    if (stage < 0) return stage == -1 ? 0 : timeline_.stages[-stage - 2].last_step();
    return std::min(
        timeline_.stages[stage].first_step + given_.timeline->barriers_before(given_step),
        timeline_.stages[stage].last_step());
  }

  void take(ProgramSteps::Error error) {
    Finding& finding = error.finding;
    finding.step = step_for(finding.step);
    // A size that CUDA refuses is one mistake, on however many lines it is used.
    const auto same = std::ranges::find(made_.errors, finding.message,
                                        [](const auto& known) { return known.finding.message; });
    if (finding.kind == BugKind::bad_launch && same != made_.errors.end()) {
      ++same->finding.count;
    } else {
      made_.errors.push_back(std::move(error));
    }
  }

  const ProgramRecording& recording_;
  const ProgramBuffers& buffers_;
  const ProgramSteps& given_;
  ProgramSteps made_;
  Timeline& timeline_ = *made_.timeline;
  std::vector<Held> held_;
  std::vector<Change> changes_;
  format::LabPhase phase_;
  std::optional<format::LabWork> work_;  ///< Of the launch that comes next.
  /// By given stage: the lab's. For one that is left out, -1 less the number of stages before it.
  std::vector<int> stage_for_;
  int next_stage_ = 0;  ///< Of the given ones.
  int call_ = 0;
  int last_content_ = 1 << 30;  ///< Above those of the other buffers.
};

}  // namespace

void declare_lab_buffers(const ProgramRecording& recording, ProgramBuffers& buffers) {
  for (const auto& [call, event] : recording.lab_events) {
    if (const auto* declared = std::get_if<format::LabBuffer>(&event)) {
      if (declared->buffer == buffers.lab_buffers) buffers.infos.resize(++buffers.lab_buffers);
      buffers.infos.at(declared->buffer) = declared->info;
    }
    const auto* made = std::get_if<format::LabChange>(&event);
    if (made == nullptr || made->allocation < 0) continue;
    buffers.ranges.at(made->allocation)
        .push_back({made->change.buffer, made->change.operand, 0,
                    recording.allocations[made->allocation]->size});
  }
}

ProgramSteps lab_steps(const ProgramRecording& recording, const ProgramBuffers& buffers,
                       const ProgramSteps& of_calls) {
  return LabStepFinder(recording, buffers, of_calls).find();
}

ptx::BufferMap lab_buffer_map(const ProgramReplay& replay, int stage) {
  const Timeline& timeline = replay.timeline();
  ptx::BufferMap map;
  for (int buffer = 0; buffer < std::ssize(timeline.buffers); ++buffer) {
    const BufferInfo& info = timeline.buffers[buffer];
    const BufferUse* use = timeline.stages[stage].use_of(buffer);
    if (info.shared && use != nullptr && (use->length > 0 || buffer < replay.buffers.lab_buffers))
      map.push_back({buffer, &info, ptx::shared_base + use->shared_offset, use->length});
    const int length = timeline.content(stage + 1, buffer).length;
    if (info.shared || length == Content::absent) continue;
    const ProgramBuffers::Home home = replay.home(buffer, stage + 1);
    if (home.source != buffer) continue;
    map.push_back({buffer, &info,
                   replay.recording->allocations[home.allocation]->address + home.offset, length});
  }
  std::ranges::stable_sort(map, {}, [](const ptx::MappedBuffer& mapped) {
    return std::pair(mapped.address, mapped.length);
  });
  return map;
}

}  // namespace warpwalk
