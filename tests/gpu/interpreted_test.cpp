// The interpreter and the native run agree, and the interpreter is given no more than it needs.
#include <set>

#include "gpu/model/data_flow.hpp"
#include "gpu/ptx/trace/launch_trace.hpp"
#include "gpu/replay/interpreted_launch.hpp"
#include "tests/support/failing_device.hpp"
#include "tests/support/kernels.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Interpreted);

using BytesByBuffer = std::map<int, std::vector<unsigned char>>;

Replay& replay_of(RunAnalysis& run) { return dynamic_cast<Replay&>(run.source()); }

BytesByBuffer global_bytes(const InterpretedLaunch& launch) {
  BytesByBuffer bytes;
  for (const ptx::MappedBuffer& buffer : launch.buffers()) {
    if (buffer.info->shared || buffer.length == 0) continue;
    const auto* first =
        reinterpret_cast<const unsigned char*>(launch.launch().memory->find(buffer.address)->bytes);
    bytes[buffer.buffer].assign(first, first + buffer.bytes());
  }
  return bytes;
}

/// What the buffers of a step's launch hold when the interpreter has got there.
BytesByBuffer interpreted_bytes(Replay& replay, int step) {
  const Timeline& timeline = replay.timeline();
  InterpretedLaunch launch = replay.load(timeline.stage_index(step));
  launch.fetch_all();
  const bool stops = timeline.ends_at_barrier(step);
  const Outcome outcome =
      launch.run(replay.progress(), stops ? timeline.barriers_before(step) + 1 : 0);
  if (!stops) {
    EXPECT_TRUE(outcome.barriers == timeline.stage_of(step).barriers) << step;
  }
  BytesByBuffer bytes = global_bytes(launch);
  for (const auto& [buffer, memory] : outcome.shared)
    bytes[buffer] = memory.download<unsigned char>(memory.bytes());
  return bytes;
}

void expect_same_bytes(Replay& replay) {
  int compared = 0;
  for (int step = 1; step <= replay.timeline().steps(); ++step) {
    const Stage& stage = replay.timeline().stage_of(step);
    if (!stage.traceable() || stage.threads() == 0) continue;
    for (const auto& [buffer, bytes] : interpreted_bytes(replay, step)) {
      ASSERT_TRUE(bytes == bytes_of(replay, step, buffer))
          << stage.name << ", step " << step << ", " << replay.run_info().buffer(buffer).name;
      ++compared;
    }
  }
  EXPECT_GT(compared, 0);
}

std::vector<unsigned char> result_of(Replay& replay) {
  const std::string& name = find_lab(replay.run_info().name).results.front();
  return bytes_of(replay, replay.timeline().steps(), replay.timeline().require(name));
}

/// The result of running every launch natively, even those that the interpreter ran at first.
std::vector<unsigned char> native_result_of(Replay& replay) {
  replay.time_run();
  return result_of(replay);
}

std::unique_ptr<Replay> start_fault(Device& device, const Fault& fault, const Settings& given) {
  static Progress unwatched;
  return start_lab(device, unwatched,
                   {.lab = &find_lab(fault.lab), .given = fault.overlaid(given), .fault = &fault});
}

TEST_P(Interpreted, EveryVariantHasTheNativeBytesAtEveryStep) {
  for (const Trial& trial : every_trial(75, 16)) {
    // A GPU adds these floats in an order of its own.
    const bool rounds_freely =
        trial.lab == "reduce" && trial.given.text("variant") == "atomic" && trial.given.has("type");
    if (GetParam() == Backend::cuda && rounds_freely) continue;
    SCOPED_TRACE(name_of(trial));
    const auto run = run_lab(device(), trial.lab, trial.given);
    expect_same_bytes(replay_of(*run));
  }
}

// On the CPU the interpreter runs these launches from the start, so the test above cannot tell.
TEST(InterpretedOnTheCpu, UnorderedLaunchesEndAsTheyDoNatively) {
  for (Trial trial : every_trial(75, 16)) {
    const std::string variant = trial.given.text("variant");
    if (variant != "atomic" && variant != "lookback") continue;
    trial.given.set("thread-order", "forwards");
    const auto run = run_lab(*device_of(Backend::cpu), trial.lab, trial.given);
    const std::vector<unsigned char> shown = result_of(replay_of(*run));
    EXPECT_TRUE(shown == native_result_of(replay_of(*run))) << name_of(trial);
  }
}

TEST_P(Interpreted, EveryFaultHasTheNativeBytesAtEveryStep) {
  for (const Lab& lab : all_labs()) {
    for (const Fault* fault : faults_of(lab)) {
      if (fault->kind == BugKind::bad_launch) continue;
      SCOPED_TRACE(fault->name);
      expect_same_bytes(*start_fault(device(), *fault, {}));
    }
  }
}

TEST_P(Interpreted, RepeatsLaunchesWhoseManyBlocksDependOnEachOther) {
  for (const auto& [lab, variant] : {std::pair("scan", "lookback"), {"compact", "atomic"}}) {
    SCOPED_TRACE(lab);
    expect_same_bytes(replay_of(
        *run_lab(device(), lab, {{"variant", variant}, {"size", "3000"}, {"block", "32"}})));
  }
}

TEST(InterpretedOnTheCpu, RacesEndAsTheyDoNatively) {
  for (const Lab& lab : all_labs()) {
    for (const Fault* fault : faults_of(lab)) {
      if (fault->kind != BugKind::race && fault->kind != BugKind::divergent_barrier) continue;
      for (const char* order : {"forwards", "backwards"}) {
        const auto replay =
            start_fault(*device_of(Backend::cpu), *fault, {{"thread-order", order}});
        const std::vector<unsigned char> shown = result_of(*replay);
        EXPECT_TRUE(shown == native_result_of(*replay)) << fault->name << " " << order;
      }
    }
  }
}

TEST(InterpretedOnTheCpu, FollowsARecordedExecution) {
  const auto run = run_lab(*device_of(Backend::cpu), "scan",
                           {{"variant", "lookback"}, {"size", "64"}, {"block", "32"}});
  const int output = run->timeline().require("output");
  const std::vector<unsigned char> wanted = result_of(replay_of(*run));
  // Block 1 has the first ticket. Block 0 waits for it long, and then sees only its total.
  ptx::RecordedExecution recorded{.blocks = {0, 1}};
  recorded.results[32] = {0, 0, 1};
  recorded.results[0].assign(5000, 0);
  recorded.results[0].front() = 1;
  recorded.results[0].insert(recorded.results[0].end(), {1, 1});

  InterpretedLaunch launch = replay_of(*run).load(1);
  launch.fetch_all();
  ptx::RunOptions options = launch.options(run->source().progress(), "");
  options.recorded = &recorded;
  const Observation seen =
      ptx::observe_launch(launch.launch(), options, launch.buffers(), {.threads = {{0, 64}}});
  EXPECT_TRUE(global_bytes(launch).at(output) == wanted);
  std::set<std::string> read_by_block_0;
  for (const Access& access : seen.log) {
    if (access.block == 0 && access.reads())
      read_by_block_0.insert(run->run_info().buffer(access.buffer).name +
                             std::to_string(access.cell));
  }
  EXPECT_TRUE(read_by_block_0.contains("input32") && read_by_block_0.contains("totals0"));
  EXPECT_FALSE(read_by_block_0.contains("prefixes0"));
}

TEST(InterpretedOnTheCpu, NeedsOnlyOneBlockAndAFewPagesForOneCell) {
  FailingDevice::Health health;
  FailingDevice device(health);
  const auto source = run_kernel(device, 1 << 17, {{"kernel", "reverse"}});
  const std::int64_t cell = cell_key(source->timeline().require("output"), 100'001);
  health.downloaded = 0;
  const Observation seen =
      source->observe(0, {.cells = {{cell, cell + 1}}, .writes_only = true}).value();
  ASSERT_EQ(seen.log.size(), 1U);
  EXPECT_EQ(std::pair(seen.log[0].block, int{seen.log[0].thread}), std::pair(25'000U, 1));
  EXPECT_LT(health.downloaded, 1U << 16);
}

TEST_P(Interpreted, UsesTheChosenFill) {
  const auto source = run_kernel(
      device(), 64, {{"kernel", "checker"}, {"case", "unwritten-tile"}, {"buggy", "yes"}},
      {.broken = true, .fill = 0x11});
  auto& replay = dynamic_cast<Replay&>(*source);
  EXPECT_EQ(values_of<int>(replay, "output").at(1), 0x11111111);
  expect_same_bytes(replay);
}

TEST_P(Interpreted, AStrayIndexIsHarmlessInEveryReplay) {
  const auto source = run_kernel(device(), 4, {{"kernel", "stray"}});
  source->seek(0);
  source->time(0);
  EXPECT_EQ(values_of<int>(*source, "output"), (std::vector{100, 100, 101, 102}));
  expect_same_bytes(dynamic_cast<Replay&>(*source));
}

TEST_P(Interpreted, EachSharedArrayHasItsOwnBounds) {
  const auto source = run_kernel(device(), 4, {{"kernel", "overrun"}}, {.broken = true});
  const Findings found = source->check().value();
  ASSERT_EQ(found.all.size(), 1U);
  EXPECT_EQ(found.all[0].kind, BugKind::out_of_bounds);
  EXPECT_PRED2(mentions, found.all[0].message, "first has only the cells 0 to 3");
}

}  // namespace
}  // namespace warpwalk
