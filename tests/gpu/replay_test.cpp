// However a step is reached, its buffers hold the same bytes.
#include <random>

#include "gpu/replay/store.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Seeking);

using Snapshot = std::vector<std::vector<unsigned char>>;

Snapshot snapshot(RunSource& source, int step) {
  Snapshot buffers;
  for (const int buffer : source.timeline().buffers_at(step))
    buffers.push_back(bytes_of(source, step, buffer));
  return buffers;
}

void check_every_way(RunAnalysis& run) {
  RunSource& source = run.source();
  const int steps = run.timeline().steps();
  const Snapshot recorded = snapshot(source, steps);
  std::vector<Snapshot> forwards;
  for (int step = 0; step <= steps; ++step) forwards.push_back(snapshot(source, step));
  ASSERT_TRUE(forwards.back() == recorded);
  for (int step = steps; step >= 0; --step)
    ASSERT_TRUE(snapshot(source, step) == forwards[step]) << "back to " << step;
  std::mt19937 random(steps);
  for (int jump = 0; jump < 20; ++jump) {
    const int step = static_cast<int>(random() % (steps + 1));
    // Tracing and timing move the buffers too.
    const int stage = static_cast<int>(random() % run.timeline().stages.size());
    run.tracer().of_block(stage, 0);
    source.time(stage);
    ASSERT_TRUE(snapshot(source, step) == forwards[step]) << "a jump to " << step;
  }
}

TEST_P(Seeking, EveryStepIsTheSameForwardsBackwardsAndAtRandom) {
  for (const Trial& trial : every_trial(75, 4)) {
    SCOPED_TRACE(name_of(trial));
    check_every_way(*run_lab(device(), trial.lab, trial.given));
  }
}

// `check_every_way` compares a run only with itself. This compares it with known values.
TEST_P(Seeking, ReachesTheKnownBytesOfEachStep) {
  const auto run = run_lab(device(), "bitonic", {}, "4,3,2,1");
  const std::vector<std::vector<float>> keys = {
      {4, 3, 2, 1}, {3, 4, 1, 2}, {2, 1, 4, 3}, {1, 2, 3, 4}};
  for (const int step : {3, 2, 0, 1, 3, 1})
    EXPECT_EQ(values_of<float>(run->source(), "keys", step), keys[step]) << step;
}

TEST_P(Seeking, NeedsNoMemoryForCheckpoints) {
  for (const Trial& trial : every_trial(21, 4)) {
    SCOPED_TRACE(name_of(trial));
    check_every_way(*run_lab(device(), trial.lab, trial.given, {}, 0));
  }
}

TEST_P(Seeking, CheckpointsStayWithinTheBudget) {
  constexpr std::size_t state_bytes = 4096 * 8;
  const auto run = run_lab(device(), "bitonic", {{"size", "4096"}}, {}, 4 * state_bytes);
  std::size_t most = 0;
  for (int step = run->timeline().steps(); step >= 0; --step) {
    run->source().seek(step);
    most = std::max(most, dynamic_cast<Replay&>(run->source()).store().saved_bytes());
  }
  EXPECT_EQ(most, 4 * state_bytes);
}

TEST_P(Seeking, ACancelledSeekLeavesTheRunUsable) {
  struct CancellingProgress : Progress {
    bool cancelled() const override { return checks_left-- == 0; }
    mutable int checks_left = -1;
  } progress;
  RunAnalysis run(start_lab(
      device(), progress, {.lab = &find_lab("bitonic"), .given = {{"size", "300"}}, .budget = 0}));
  const Snapshot wanted = snapshot(run.source(), 30);
  for (int checks_left = 0; checks_left < 10; ++checks_left) {
    run.source().seek(0);
    progress.checks_left = checks_left;
    EXPECT_THROW(run.source().seek(30), Cancelled);
    EXPECT_TRUE(snapshot(run.source(), 30) == wanted);
  }
}

}  // namespace
}  // namespace warpwalk
