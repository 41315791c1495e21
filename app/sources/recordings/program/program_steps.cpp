// Goes through the calls once, and notes when each buffer appears and changes.
#include "app/sources/recordings/program/program_steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <set>
#include <tuple>

#include "app/sources/recordings/program/changed_buffers.hpp"
#include "app/sources/recordings/program/copied_ranges.hpp"
#include "app/sources/recordings/program/recorded_program.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

class StepFinder {
 public:
  StepFinder(const ProgramRecording& recording, const ProgramBuffers& buffers,
             const GpuSurvey& survey, Progress& progress)
      : recording_(recording),
        buffers_(buffers),
        survey_(survey),
        progress_(progress),
        changes_(recording, buffers, progress),
        lengths_(buffers.infos.size()) {
    timeline_.buffers = buffers.infos;
    for (const std::vector<BufferRange>& ranges : buffers.ranges) {
      for (const BufferRange& range : ranges) lengths_[range.buffer] = range.length;
    }
  }

  ProgramSteps find() {
    for (; call_ < recording_.call_count(); ++call_) {
      progress_.report("Finding the steps", 1.0 * call_ / recording_.call_count());
      std::visit([this](const auto& call) { take(call); }, recording_.calls[call_]);
    }
    if (single_steps_ > 0) {
      made_.notes.push_back(fmt::format("{} shown without all barriers, to keep to the limits.",
                                        counted(single_steps_, "launch is", "launches are")));
    }
    made_.program.arguments = recording_.head.arguments;
    return std::move(made_);
  }

 private:
  int stages_done() const { return static_cast<int>(timeline_.stages.size()); }
  bool exists(int buffer) const {
    return timeline_.content(stages_done(), buffer).length != Content::absent;
  }

  void renew(int buffer) {
    const Content content{++last_content_, lengths_[buffer]};
    timeline_.set_content(stages_done(), buffer, content);
    if (const auto points = buffers_.points.find(buffer); points != buffers_.points.end())
      timeline_.set_content(stages_done(), points->second.buffer, content);
  }

  void use(Stage& stage, int buffer, bool written) const {
    const auto known = std::ranges::find(stage.uses, buffer, &BufferUse::buffer);
    if (known == stage.uses.end()) return stage.uses.push_back({buffer, lengths_[buffer], written});
    known->written = known->written || written;
  }

  void add_stage(Stage stage, const std::set<int>& changed, StageCost cost,
                 bool is_unrecorded = false) {
    stage.first_step = timeline_.steps() + 1;
    timeline_.stages.push_back(std::move(stage));
    made_.origins.push_back({call_, is_unrecorded});
    made_.costs.stages.emplace_back(cost);
    const auto [first, last] = buffers_.replaced.equal_range(call_);
    for (auto replaced = first; replaced != last && !is_unrecorded; ++replaced)
      timeline_.set_content(stages_done(), replaced->second, {});
    for (const BufferUse& used : timeline_.stages.back().uses) {
      if (!used.shared && (changed.contains(used.buffer) || !exists(used.buffer)))
        renew(used.buffer);
    }
  }

  /// Other memory appears when it is first used: only then does the recording have its bytes.
  void take(const format::Allocate& allocation) {
    const int id = allocations_++;
    if (recording_.ran_on_gpu() || allocation.kind > format::Allocate::Kind::managed) return;
    for (const BufferRange& range : buffers_.ranges[id]) renew(range.buffer);
  }

  void take(const format::Free& freed) {
    for (const BufferRange& range : buffers_.ranges[freed.allocation])
      timeline_.buffers[range.buffer].freed_after = timeline_.steps();
  }

  void take(const format::Transfer& transfer) {
    using Kind = format::Transfer::Kind;
    Stage stage{.kind = transfer.kind == Kind::set     ? Stage::Kind::set
                        : transfer.kind == Kind::other ? Stage::Kind::other
                                                       : Stage::Kind::copy,
                .name = transfer.name.substr(0, 80),
                .call = transfer.place};
    if (transfer.kind >= Kind::host && transfer.name.empty() && recording_.ran_on_gpu()) {
      stage.kind = Stage::Kind::other;
      stage.name = unrecorded_name;
    } else if (transfer.kind == Kind::host) {
      stage.annotations[host_write_annotation] = 1;
    }
    if (stage.kind != Stage::Kind::other) stage.copies = copied_ranges(call_, transfer, buffers_);
    for (const CopiedRange& copy : stage.copies) {
      if (copy.from_buffer >= 0) use(stage, copy.from_buffer, false);
      if (copy.to_buffer >= 0) use(stage, copy.to_buffer, true);
    }
    const std::set<int> changed = changes_.changed_by(transfer.pieces, moment_after(call_));
    for (const int buffer : changed) {
      if (exists(buffer) || transfer.kind == Kind::other) use(stage, buffer, true);
    }
    if (stage.uses.empty() && (transfer.kind == Kind::host || stage.name == unrecorded_name))
      return;
    add_stage(std::move(stage), changed, {1e-9 * static_cast<double>(transfer.nanoseconds), 0});
  }

  /// What a launch found changed is a step of its own, or the step before would seem to have done
  /// it.
  void add_unrecorded_work(const format::Launch& launch) {
    const std::set<int> changed = changes_.changed_by(launch.before, moment_before(call_));
    const bool is_first_sight = std::ranges::none_of(launch.before, [&](const auto& piece) {
      return recording_.bytes.was_given(piece, moment_before(call_));
    });
    Stage stage{.kind = Stage::Kind::other, .name = unrecorded_name};
    for (const int buffer : changed) {
      if (!exists(buffer)) continue;
      if (is_first_sight) {
        renew(buffer);
      } else {
        use(stage, buffer, true);
      }
    }
    if (!stage.uses.empty()) add_stage(std::move(stage), changed, {}, true);
  }

  void add_global_uses(Stage& stage, const format::Launch& launch, const LaunchFacts& facts,
                       const std::set<int>& changed) const {
    std::map<int, bool> reached;
    for (const format::Reach& reach : launch.reach) reached[reach.allocation] = reach.written;
    // A GPU's recording shows only changes, and a store may leave a value as it was.
    const bool writes_were_seen = !recording_.ran_on_gpu();
    std::set<int> given;
    for (const GivenPointer& pointer : facts.pointers) {
      if (!reached.contains(pointer.allocation)) continue;
      const auto found = facts.code->uses.by_argument.find(pointer.argument_offset);
      const bool stores = found != facts.code->uses.by_argument.end() && found->second.stores;
      for (const BufferRange& range :
           buffers_.overlapping(call_, pointer.allocation, pointer.offset, pointer.offset + 1)) {
        use(stage, range.buffer, writes_were_seen ? reached[pointer.allocation] : stores);
        given.insert(pointer.allocation);
      }
    }
    for (const auto& [allocation, written] : reached) {
      if (given.contains(allocation)) continue;
      for (const BufferRange& range : buffers_.overlapping(call_, allocation))
        stage.uses.push_back({range.buffer, range.length, written && writes_were_seen});
    }
    for (const int buffer : changed) use(stage, buffer, true);
  }

  void add_shared_uses(Stage& stage, const format::Launch& launch,
                       const RecordedKernel& code) const {
    std::int64_t block_bytes = 0;
    for (const DeclaredShared& array : buffers_.shared.at(&code)) {
      const BufferInfo& info = timeline_.buffers[array.buffer];
      const int bytes = array.bytes > 0 ? array.bytes : launch.shape.dynamic_shared_bytes;
      stage.uses.push_back({.buffer = array.buffer,
                            .length = bytes / info.type.size,
                            .written = true,
                            .shared = true,
                            .shared_offset = array.offset});
      block_bytes += bytes;
    }
    if (block_bytes > 0) stage.most_kept_blocks = most_kept_shared_bytes / block_bytes;
  }

  void add_barriers(Stage& stage, const format::Launch& launch, StageCost& cost) {
    const auto surveyed = survey_.barriers.find(call_);
    if (!launch.barriers && surveyed == survey_.barriers.end()) return;
    const std::vector<Place>& all = launch.barriers ? *launch.barriers : surveyed->second;
    const int count = static_cast<int>(std::min<std::size_t>(all.size(), max_barriers));
    if (barrier_steps_ + count > most_barrier_steps) {
      cost.unseen_barriers = count;
      ++single_steps_;
      return;
    }
    barrier_steps_ += count;
    stage.barriers.assign(all.begin(), all.begin() + count);
  }

  void take(const format::Launch& launch) {
    add_unrecorded_work(launch);
    const LaunchFacts& facts = recording_.launches.at(call_);
    Stage stage{.kind = Stage::Kind::kernel,
                .tracing = Stage::Tracing::no_ptx,
                .name = facts.code->name,
                .call = launch.place,
                .refusal = launch.refusal,
                .grid = launch.shape.grid,
                .block = launch.shape.block};
    // Counts of blocks and threads are multiplied and divided everywhere.
    const auto count = [](Extent extent) { return 1.0 * extent.x * extent.y * extent.z; };
    if (count(stage.grid) * std::max(count(stage.block), 1.0) > 0x1p62 ||
        count(stage.block) > 0x1p62)
      stage.grid = stage.block = 0;
    StageCost cost{1e-9 * static_cast<double>(launch.nanoseconds)};
    if (!recording_.ran_on_gpu())
      cost.accesses = std::min<std::uint64_t>(launch.accesses, 1ULL << 42);
    const std::set<int> changed = changes_.changed_by(launch.after, moment_after(call_));
    add_global_uses(stage, launch, facts, changed);
    for (const BufferUse& used : stage.uses) {
      if (!exists(used.buffer)) renew(used.buffer);
    }
    if (launch.refusal.empty() && stage.threads() > 0 &&
        obstacle_to_interpreting(recording_, call_).empty()) {
      stage.tracing = Stage::Tracing::possible;
      add_shared_uses(stage, launch, *facts.code);
      add_barriers(stage, launch, cost);
    }
    add_stage(std::move(stage), changed, cost);
  }

  void take(const format::Failure& failure) {
    Finding finding{failure.kind, timeline_.steps(), failure.message};
    if (failure.barriers >= 0 && !timeline_.stages.empty()) {
      const Stage& stage = timeline_.stages.back();
      finding.step =
          stage.first_step + std::min(failure.barriers, static_cast<int>(stage.barriers.size()));
    }
    if (failure.thread) finding.threads = {*failure.thread};
    if (failure.place.line > 0) finding.places = {failure.place};
    made_.errors.push_back({call_, std::move(finding)});
  }

  void take(const format::Output& printed) {
    std::vector<ProgramInfo::Output>& all = made_.program.output;
    if (all.empty() || all.back().step != timeline_.steps() ||
        all.back().is_error != printed.is_error)
      all.push_back({timeline_.steps(), "", printed.is_error});
    all.back().text += printed.text;
  }

  void take(const format::End& end) { made_.program.status = end.status; }
  void take(const format::Note& /*note*/) {}

  const ProgramRecording& recording_;
  const ProgramBuffers& buffers_;
  const GpuSurvey& survey_;
  Progress& progress_;
  ChangeFinder changes_;
  ProgramSteps made_;
  Timeline& timeline_ = *made_.timeline;
  std::vector<int> lengths_;  ///< By buffer.
  int call_ = 0;
  int allocations_ = 0;
  int last_content_ = 0;
  int barrier_steps_ = 0;
  int single_steps_ = survey_.unknown_barriers;
};

/// The largest of the buffers that matter most: those that both the host and a kernel use.
int primary_of(const Timeline& timeline) {
  std::vector<unsigned> users(timeline.buffers.size());
  for (const Stage& stage : timeline.stages) {
    for (const BufferUse& use : stage.uses)
      users[use.buffer] |= stage.is_kernel() ? 2 : stage.kind == Stage::Kind::copy ? 1 : 0;
  }
  const auto rank = [&](int buffer) {
    const BufferInfo& info = timeline.buffers[buffer];
    const int length = timeline.first_length(buffer);
    return std::tuple(length > 0, users[buffer] >= 2, info.note.empty(), length > 1, users[buffer],
                      length);
  };
  int best = 0;
  for (int buffer = 1; buffer < std::ssize(users); ++buffer) {
    if (rank(buffer) > rank(best)) best = buffer;
  }
  return best;
}

}  // namespace

Moment ProgramSteps::moment_shown(int stages_done) const {
  if (stages_done == std::ssize(origins)) return INT_MAX;
  const Origin& next = origins[stages_done];
  return moment_before(next.call) - (next.is_unrecorded ? 1 : 0);
}

ProgramSteps find_steps(const ProgramRecording& recording, const ProgramBuffers& buffers,
                        const GpuSurvey& survey, Progress& progress) {
  ProgramSteps steps = StepFinder(recording, buffers, survey, progress).find();
  // As in a capture that watched nothing, the views have one buffer, which never exists.
  if (steps.timeline->buffers.empty())
    steps.timeline->buffers.push_back({"none", element_type<int>});
  steps.timeline->primary = primary_of(*steps.timeline);
  return steps;
}

std::vector<Finding> with_repeats_grouped(const std::vector<Finding>& findings) {
  std::vector<Finding> grouped;
  std::map<std::tuple<BugKind, unsigned, int, std::string_view>, std::size_t> known;
  for (const Finding& finding : findings) {
    const Place place = finding.places.empty() ? Place() : finding.places.front();
    const auto [entry, is_new] =
        known.try_emplace({finding.kind, place.file, place.line, finding.message}, grouped.size());
    if (is_new) {
      grouped.push_back(finding);
    } else {
      grouped[entry->second].count += finding.count;
    }
  }
  std::ranges::stable_sort(grouped, {}, &Finding::step);
  return grouped;
}

}  // namespace warpwalk
