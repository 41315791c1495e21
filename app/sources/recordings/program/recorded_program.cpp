// A recorded program as a run: recorded bytes between stages, and interpreted ones within a launch.
#include "app/sources/recordings/program/recorded_program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <set>

#include "app/sources/code/ptxas.hpp"
#include "app/sources/recordings/program/lab_steps.hpp"
#include "app/sources/recordings/program/program_replay.hpp"
#include "app/sources/recordings/program/view_cache.hpp"
#include "gpu/analysis/written_fills.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/ptx/address.hpp"
#include "gpu/ptx/trace/launch_trace.hpp"
#include "gpu/ptx/trace/work_counter.hpp"
#include "gpu/ptx/walk.hpp"

namespace warpwalk {
namespace {

/// The warp instructions of the whole run. A GPU does not count them, so they are estimated.
double effort_of(const ProgramRecording& recording) {
  double total = 0;
  for (const auto& [call, facts] : recording.launches) {
    const format::Launch& launch = recording.launch(call);
    if (!facts.code->kernel || !launch.refusal.empty()) continue;
    const std::int64_t block_warps = (launch.shape.block.count() - 1) / warp_size + 1;
    const double warps =
        static_cast<double>(launch.shape.grid.count()) * static_cast<double>(block_warps);
    total += 1000 + (recording.ran_on_gpu() ? 1000 * warps
                                            : static_cast<double>(launch.warp_instructions));
  }
  return total;
}

std::vector<std::string> notes_of(const ProgramReplay& replay) {
  std::vector<std::string> notes = replay.recording->gaps;
  notes.insert(notes.end(), replay.buffers.notes.begin(), replay.buffers.notes.end());
  notes.insert(notes.end(), replay.steps.notes.begin(), replay.steps.notes.end());
  if (replay.survey.differences.empty()) return notes;
  const auto& [call, difference] = *replay.survey.differences.begin();
  const auto next =
      std::ranges::upper_bound(replay.steps.origins, call, {}, &ProgramSteps::Origin::call);
  const Stage& stage = replay.timeline().stages[next - replay.steps.origins.begin() - 1];
  notes.push_back(fmt::format(
      "The interpreter differs from the GPU in {}, first in {} at step {}. {} A launch’s last step "
      "shows the GPU’s values; its barriers and explanations are the interpreter’s.",
      counted(std::ssize(replay.survey.differences), "launch", "launches"), stage.name,
      stage.last_step(), difference));
  return notes;
}

void describe_run(const std::shared_ptr<const ProgramReplay>& replay, RunInfo& run) {
  const std::shared_ptr<const ProgramRecording>& recording = replay->recording;
  const format::Head& head = recording->head;
  run.ran_on = !recording->ran_on_gpu() ? "the CPU" : head.gpu.empty() ? "a GPU" : head.gpu;
  run.description =
      fmt::format("A run of {}, recorded on {}.",
                  std::filesystem::path(head.program).filename().string(), *run.ran_on);
  run.timeline = replay->steps.timeline;
  run.can.launches = true;
  run.can.trace = run.can.lines = true;
  for (const SourceFile& file : recording->files) run.files.push_back(&file);
  run.files_owner = recording;
  run.data_file = {recording->path,
                   [recording](const auto& take) { recording->file.read_all(take); }};
  run.program = replay->steps.program;
  run.program->recording = *run.data_file;
  run.notes = notes_of(*replay);
  run.stored_costs = replay->steps.costs;
  for (const ProgramSteps::Error& error : replay->steps.errors) run.errors.push_back(error.finding);
  run.errors = with_repeats_grouped(run.errors);
  run.is_quick = run.is_quick_to_check = run.is_quick_to_settle = effort_of(*recording) <= 1 << 23;
  if (recording->is_lab()) return;  // Its source describes the steps.
  run.describer = [replay](const RunInfo& described, int step, const Trace* /*trace*/) {
    return describe_program_step(*replay, described, step);
  };
  run.name_steps();
}

bool is_debug_build(const ptx::Module& module) {
  const std::string_view text = module.text();
  const std::size_t target = text.find("\n.target");
  return target != std::string_view::npos &&
         text.find("debug", target) < text.find('\n', target + 1);
}

LaunchResources recorded_resources(const ProgramRecording& recording, int call) {
  const format::Launch& launch = recording.launch(call);
  LaunchResources known{.dynamic_shared_bytes = launch.shape.dynamic_shared_bytes,
                        .kernel = launch.kernel};
  if (launch.registers > 0)
    known.reported = {launch.registers, launch.static_shared_bytes, launch.capability};
  if (const std::optional<ptx::Kernel>& kernel = recording.launches.at(call).code->kernel) {
    known.static_shared_bytes = kernel->static_shared_bytes;
    // A lab runs its optimized build on a GPU, and has the other only for the interpreter.
    known.is_debug_build = !recording.is_lab() && is_debug_build(*kernel->module);
  }
  return known;
}

class ProgramRun final : public RunSource {
 public:
  ProgramRun(std::shared_ptr<const ProgramRecording> recording, const ProgramDisplay& display,
             Device& device, Progress& progress)
      : RunSource(device, progress),
        recording_(std::move(recording)),
        loader_(*recording_, progress),
        check_result_(display.check_result),
        report_usage_(display.report_usage) {
    auto replay = std::make_shared<ProgramReplay>(
        ProgramReplay{recording_, ProgramBuffers(*recording_, display.shown_as)});
    if (recording_->ran_on_gpu())
      replay->survey = survey_gpu_launches(*recording_, replay->buffers, loader_, progress);
    replay->steps = find_steps(*recording_, replay->buffers, replay->survey, progress);
    if (recording_->is_lab())
      replay->steps = lab_steps(*recording_, replay->buffers, replay->steps);
    replay_ = std::move(replay);
    run_info_->name = run_info_->title = run_info_->algorithm = display.name;
    describe_run(replay_, *run_info_);
    if (display.amend) display.amend(*run_info_);
  }

  BufferView view(const Position& at, int buffer) override {
    if (at.line) return view_at_line(at, buffer);
    const BufferInfo& info = run_info_->buffer(buffer);
    const int step = at.step;
    const int length = timeline().length(step, buffer);
    if (length <= 0) return {&info, nullptr, 0};
    const int stages_done = timeline().stage_index(step) + 1;
    const int source = info.shared ? buffer : replay_->home(buffer, stages_done).source;
    const bool is_interpreted =
        timeline().ends_at_barrier(step) && timeline().stage_of(step).may_write(source);
    const ViewCache::Key key{buffer,
                             is_interpreted ? -step : timeline().content(stages_done, buffer).id};
    if (const Memory* held = cache_.find(key, step)) return {&info, held->data(), length};
    if (is_interpreted && stopped_step_ != step) stop_at_barrier(step);
    Memory memory = allocate_for(step, std::size_t{1} * length * info.type.size);
    if (info.shared) {
      device_.upload(memory.data(), shared_.at(buffer).data(), memory.bytes());
    } else {
      upload(buffer, length, stages_done, is_interpreted, memory);
    }
    return {&info, cache_.add(key, step, std::move(memory)).data(), length};
  }

  std::optional<Observation> observe(int stage, const Probe& probe) override {
    if (!timeline().stages[stage].traceable()) return std::nullopt;
    const int call = replay_->steps.origins[stage].call;
    stopped_step_ = 0;
    return ptx::observe_launch(loader_.load(call), loader_.options(call, "Tracing"),
                               replay_->buffer_map(stage), probe);
  }

  LaunchResources resources(int stage) override {
    const int call = replay_->steps.origins[stage].call;
    LaunchResources known = recorded_resources(*recording_, call);
    if (report_usage_) {
      known.compile = [this, kernel = known.kernel](int capability) {
        if (!usage_reports_.contains(capability))
          usage_reports_.emplace(capability, report_usage_(capability, progress_));
        return usage_in_report(usage_reports_[capability], kernel, capability);
      };
    } else if (recording_->ran_on_gpu() && known.static_shared_bytes && !known.is_debug_build) {
      known.compile = [this, call](int capability) {
        const format::Launch& launch = recording_->launch(call);
        return usage_of_ptx(recording_->code.module_text(launch.module), launch.kernel, capability,
                            progress_);
      };
    }
    return known;
  }

  LaunchWork count_work(int stage) override {
    const int call = replay_->steps.origins[stage].call;
    if (std::string obstacle = obstacle_to_interpreting(*recording_, call); !obstacle.empty())
      return {.obstacle = std::move(obstacle)};
    stopped_step_ = 0;
    return ptx::count_work(loader_.load(call), loader_.options(call, "Counting"));
  }

  std::optional<Findings> check() override {
    if (!findings_) {
      stopped_step_ = 0;
      findings_ = check_program(*replay_, *run_info_, loader_, progress_);
    }
    return findings_;
  }

  Mismatch check_result() override { return check_result_ ? check_result_(*this) : Mismatch(); }

 private:
  RangeSet find_written_fills(const Position& at, int buffer) override {
    return fill_writes_.find(*this, at, buffer);
  }

  std::shared_ptr<const WarpLines> walk_warp(int stage, const WarpRequest& request) override {
    const int call = replay_->steps.origins[stage].call;
    stopped_step_ = 0;
    ptx::RunOptions options = loader_.options(call, "Following the warp");
    // A block that races with those before it then sees what it saw when it ran.
    if (run_info_->is_quick) options.blocks = {{0, timeline().stages[stage].grid.count()}};
    return ptx::walk_warp(loader_.load(call), std::move(options), replay_->buffer_map(stage),
                          recording_->launches.at(call).code->debug, request);
  }

  Memory allocate_for(int step, std::size_t bytes) {
    cache_.make_room(bytes, step);
    return {device_, bytes};
  }

  /// The bytes come from the loader if `is_interpreted`, and else from the file.
  void upload(int buffer, int length, int stages_done, bool is_interpreted, const Memory& to) {
    const Moment moment = replay_->steps.moment_shown(stages_done);
    const ProgramBuffers::Home home = replay_->home(buffer, stages_done);
    const ScratchCopy* interpreted = is_interpreted ? loader_.memory_of(home.allocation) : nullptr;
    const std::size_t stride = run_info_->buffer(home.source).type.size;
    const std::size_t batch = std::max<std::size_t>((4 << 20) / stride, 1);
    std::string stored;
    std::string converted;
    for (std::size_t first = 0; std::cmp_less(first, length); first += batch) {
      if (first > 0) progress_.report("Reading the recording", static_cast<double>(first) / length);
      stored.resize(std::min(batch, length - first) * stride);
      const std::uint64_t offset = home.offset + first * stride;
      if (interpreted != nullptr) {
        std::memcpy(stored.data(), &interpreted->scratch()[offset], stored.size());
      } else {
        recording_->bytes.read(home.allocation, moment, offset,
                               std::as_writable_bytes(std::span(stored)), progress_);
      }
      const std::string_view cells =
          home.source == buffer
              ? std::string_view(stored)
              : replay_->buffers.points.at(home.source).unpacking.unpack(stored, converted);
      device_.upload(to.data() + first * run_info_->buffer(buffer).type.size, cells.data(),
                     cells.size());
    }
  }

  /// Leaves global memory in the loader, and the shared arrays in `shared_`.
  void stop_at_barrier(int step) {
    const Stage& stage = timeline().stage_of(step);
    const int call = replay_->steps.origins[timeline().stage_index(step)].call;
    stopped_step_ = 0;
    shared_.clear();
    std::vector<std::pair<BufferUse, std::span<std::byte>>> arrays;
    for (const BufferUse& use : stage.uses) {
      if (!use.shared) continue;
      std::vector<std::byte>& cells = shared_[use.buffer];
      cells.assign(stage.kept_blocks() * use.length * run_info_->buffer(use.buffer).type.size,
                   std::byte{unwritten_byte});
      arrays.emplace_back(use, cells);
    }
    ptx::RunOptions options = loader_.options(call, "Running to the barrier");
    options.stop_at_barrier = timeline().barriers_before(step) + 1;
    options.save_shared = [&](std::int64_t block, std::span<const std::byte> shared) {
      if (block >= stage.kept_blocks()) return;
      for (const auto& [use, cells] : arrays) {
        const std::size_t bytes = cells.size() / stage.kept_blocks();
        if (bytes > 0 && use.shared_offset + bytes <= shared.size())
          std::memcpy(&cells[block * bytes], &shared[use.shared_offset], bytes);
      }
    };
    const ptx::LaunchResult result = ptx::run(loader_.load(call), options);
    const format::Launch& launch = recording_->launch(call);
    // A launch that failed when it was recorded is shown as far as it gets.
    const bool should_finish = recording_->ran_on_gpu()
                                   ? launch.has_result
                                   : !launch.was_stopped && result.fault &&
                                         result.fault->kind == ptx::Fault::Kind::stopped;
    if (result.fault && should_finish) {
      throw Unavailable(
          fmt::format("Step {} cannot be shown, since the interpreter does not get "
                      "there. {} The launch’s result is at step {}.",
                      step, result.fault->message, stage.last_step()));
    }
    stopped_step_ = step;
  }

  std::shared_ptr<const ProgramRecording> recording_;
  LaunchLoader loader_;
  std::function<Mismatch(RunSource&)> check_result_;
  std::function<std::string(int, Progress&)> report_usage_;
  std::map<int, std::string> usage_reports_;  ///< By compute capability.
  std::shared_ptr<const ProgramReplay> replay_;
  ViewCache cache_;
  int stopped_step_ = 0;  ///< The barrier that `loader_` and `shared_` hold; 0 for none.
  std::map<int, std::vector<std::byte>> shared_;  ///< By buffer.
  std::optional<Findings> findings_;
  FillWrites fill_writes_;
};

}  // namespace

ProgramBuffers::Home ProgramReplay::home(int buffer, int stages_done) const {
  if (buffer >= buffers.lab_buffers) return buffers.homes.at(buffer);
  return {steps.lab_allocations.at(timeline().content(stages_done, buffer).id), buffer, 0};
}

ptx::BufferMap ProgramReplay::buffer_map(int stage) const {
  if (recording->is_lab()) return lab_buffer_map(*this, stage);
  ptx::BufferMap map;
  std::set<int> allocations;
  for (const BufferUse& use : timeline().stages[stage].uses) {
    const BufferInfo& info = timeline().buffers[use.buffer];
    if (use.shared) {
      map.push_back({use.buffer, &info, ptx::shared_base + use.shared_offset, use.length});
    } else {
      allocations.insert(buffers.homes.at(use.buffer).allocation);
    }
  }
  // A pointer to freed memory, or one that is only used out of bounds, still has a name.
  if (timeline().stages[stage].is_kernel()) {
    for (const GivenPointer& pointer : recording->launches.at(steps.origins[stage].call).pointers)
      allocations.insert(pointer.allocation);
  }
  for (const int allocation : allocations) {
    for (const BufferRange& range : buffers.overlapping(steps.origins[stage].call, allocation)) {
      if (timeline().content(stage + 1, range.buffer).length == Content::absent) continue;
      map.push_back({range.buffer, &timeline().buffers[range.buffer],
                     recording->allocations[allocation]->address + range.begin, range.length});
    }
  }
  std::ranges::sort(map, {}, &ptx::MappedBuffer::address);
  return map;
}

std::unique_ptr<RunSource> replay_program(std::shared_ptr<const ProgramRecording> recording,
                                          const ProgramDisplay& display, Device& device,
                                          Progress& progress) {
  return std::make_unique<ProgramRun>(std::move(recording), display, device, progress);
}

}  // namespace warpwalk
