// What a run puts off, what it does ahead, and how soon it stops, all by counting the device's
// work.
#include <atomic>
#include <numeric>

#include "gpu/base/cancel_scope.hpp"
#include "gpu/base/cores.hpp"
#include "gpu/replay/store.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

/// The CPU, with a count of what it is asked to do.
class CountingDevice final : public Device {
 public:
  Backend backend() const override { return Backend::cpu; }
  std::string name() const override { return cpu_.name(); }
  std::size_t free_bytes() const override { return cpu_.free_bytes(); }
  void* allocate(std::size_t bytes) override { return cpu_.allocate(bytes); }
  void release(void* memory) noexcept override { cpu_.release(memory); }
  void fill(void* to, unsigned char byte, std::size_t bytes) override {
    cpu_.fill(to, byte, bytes);
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    copied += bytes;
    cpu_.copy(to, from, bytes);
  }
  void upload(void* to, const void* host, std::size_t bytes) override {
    cpu_.upload(to, host, bytes);
  }
  void download(void* host, const void* from, std::size_t bytes) override {
    cpu_.download(host, from, bytes);
  }
  void synchronize() override {}
  void launch(const Launch& launch, const Progress& progress) override {
    ++launches;
    cpu_.launch(launch, progress);
  }
  void sort_pairs(std::uint64_t* keys, int* values, int count, int bits) override {
    ++launches;
    cpu_.sort_pairs(keys, values, count, bits);
  }
  void sort_pairs(unsigned* keys, int* values, int count, int bits) override {
    ++launches;
    cpu_.sort_pairs(keys, values, count, bits);
  }
  void exclusive_scan(const int* input, int* output, int count) override {
    ++launches;
    cpu_.exclusive_scan(input, output, count);
  }
  double time(const std::function<void()>& work) override { return cpu_.time(work); }

  int launches = 0;
  std::size_t copied = 0;

 private:
  Device& cpu_ = *device_of(Backend::cpu);
};

class WorkAhead : public testing::Test {
 protected:
  std::unique_ptr<Replay> start(const std::string& lab, const Settings& given, bool defers,
                                std::optional<std::size_t> budget = {}) {
    return start_lab(device, progress,
                     {.lab = &find_lab(lab), .given = given, .budget = budget, .defers = defers});
  }

  CountingDevice device;
  Progress progress;
};

std::vector<std::vector<unsigned char>> buffers_at(RunSource& run, int step) {
  std::vector<std::vector<unsigned char>> buffers;
  for (const int buffer : run.timeline().buffers_at(step))
    buffers.push_back(bytes_of(run, step, buffer));
  return buffers;
}

TEST_F(WorkAhead, ALargeRunRunsOnlyTheLaunchesThatAStepNeeds) {
  const auto run = run_lab(device, "bitonic", {{"size", "16384"}});
  EXPECT_EQ(run->timeline().steps(), 105);
  device.launches = 0;
  buffers_at(run->source(), 0);
  EXPECT_EQ(device.launches, 0);
  buffers_at(run->source(), 3);
  EXPECT_EQ(device.launches, 3);
}

TEST_F(WorkAhead, FixedBarriersAreCountedWithNoLaunch) {
  for (const auto& [size, block] : {std::pair(1, 32), {65, 2}, {129, 64}, {1025, 256}}) {
    for (const Trial& trial : every_trial(size, block)) {
      const bool is_fixed = trial.lab == "bitonic" || trial.lab == "scan" ||
                            trial.lab == "reduce" || trial.lab == "matmul";
      if (!is_fixed) continue;
      SCOPED_TRACE(name_of(trial));
      const auto plain = start(trial.lab, trial.given, false);
      device.launches = 0;
      const auto run = start(trial.lab, trial.given, true);
      // Two jobs may make the input.
      EXPECT_TRUE(device.launches <= 2 || run->timeline().depends_on_thread_order);
      EXPECT_TRUE(std::ranges::equal(run->timeline().stages, plain->timeline().stages, {},
                                     &Stage::barriers, &Stage::barriers));
    }
  }
}

/// Each written buffer of the stage is written whole, and is not read.
void expect_overwrites(RunAnalysis& run, int index) {
  const Stage& stage = run.timeline().stages[index];
  const auto trace = run.tracer().of_threads(index, {{0, stage.threads()}});
  for (const BufferUse& use : stage.uses) {
    if (!use.writes_global()) continue;
    const int length = run.timeline().length(stage.last_step(), use.buffer);
    if (stage.kind == Stage::Kind::library) {
      EXPECT_EQ(stage.name, "exclusive_scan");
      EXPECT_EQ(stage.numbers.at(0), length);
      EXPECT_EQ(std::ranges::count(stage.uses, use.buffer, &BufferUse::buffer), 1);
      continue;
    }
    ASSERT_NE(trace, nullptr);
    const int size = run.run_info().buffer(use.buffer).type.size;
    std::vector<int> written(length);
    for (const Access& access : trace->accesses) {
      if (access.buffer != use.buffer) continue;
      ASSERT_EQ(access.kind, AccessKind::write);
      written.at(access.cell) += access.width;
    }
    EXPECT_EQ(std::ranges::count(written, size), length);
  }
}

TEST_F(WorkAhead, EachKernelThatIsDeclaredToOverwriteDoes) {
  for (const auto& [size, block] : {std::pair(1, 32), {33, 2}, {65, 32}, {1025, 256}}) {
    for (const Trial& trial : every_trial(size, block)) {
      const std::vector<std::string>& names =
          std::ranges::find(find_lab(trial.lab).variants, trial.given.text("variant"),
                            &Variant::name)
              ->overwriting;
      if (names.empty()) continue;
      const auto run = run_lab(device, trial.lab, trial.given);
      const std::vector<Stage>& stages = run->timeline().stages;
      for (const std::string& name : names) {
        SCOPED_TRACE(name_of(trial) + ", " + name);
        EXPECT_TRUE(size < 1025 || std::ranges::count(stages, name, &Stage::name) > 0);
        for (int index = 0; index < std::ssize(stages); ++index) {
          if (stages[index].name == name) expect_overwrites(*run, index);
        }
      }
    }
  }
}

TEST_F(WorkAhead, ACheckpointIsNotCopiedForALaunchThatOverwritesIt) {
  const auto run = start("radix", {{"size", "4096"}}, false);
  EXPECT_GT(run->timeline().stages.size(), 16U);
  for (int step = run->timeline().steps(); step > 4; --step) run->seek(step);
  EXPECT_LT(device.copied, 4096 * sizeof(int));
  EXPECT_EQ(run->check_result(), std::nullopt);
}

TEST_F(WorkAhead, ItRunsTheRestAndLeavesTheShownStepAsItIs) {
  const auto run = start("bitonic", {{"size", "64"}}, true);
  const auto shown = buffers_at(*run, 2);
  device.launches = 0;
  while (run->work_ahead(2)) {
  }
  EXPECT_EQ(device.launches, 19);
  EXPECT_TRUE(buffers_at(*run, 2) == shown);
  EXPECT_EQ(run->check_result(), std::nullopt);
  EXPECT_EQ(device.launches, 19);
  EXPECT_PRED2(mentions, run->run_info().describe(21, nullptr).caption, "now sorted");
}

TEST_F(WorkAhead, NeitherPuttingOffNorWorkingAheadChangesAStep) {
  for (const Trial& trial : every_trial(21, 4)) {
    SCOPED_TRACE(name_of(trial));
    const auto plain = start(trial.lab, trial.given, false);
    const auto run = start(trial.lab, trial.given, true, 4 * plain->store().live_bytes());
    ASSERT_EQ(run->run_info().labels, plain->run_info().labels);
    const int steps = run->timeline().steps();
    for (int step = steps; step >= 0; --step) {
      run->seek(step);
      while (run->work_ahead(step) && step % 4 == 0) {
      }
      ASSERT_TRUE(buffers_at(*run, step) == buffers_at(*plain, step)) << step;
    }
    EXPECT_EQ(run->run_info().describe(steps, nullptr).caption,
              plain->run_info().describe(steps, nullptr).caption);
  }
}

TEST_F(WorkAhead, EveryStepBackTakesOnlyAFewLaunchesAndCopies) {
  // Each run has room for 8 of its states.
  for (const auto& [lab, size, buffers] : {std::tuple("bitonic", 8192, 2), {"radix", 1024, 6}}) {
    const std::size_t state_bytes = sizeof(int) * size * buffers;
    const auto run = start(lab, {{"size", std::to_string(size)}}, true, 8 * state_bytes);
    for (const int from : {run->timeline().steps(), run->timeline().steps() / 2}) {
      run->seek(from);
      while (run->work_ahead(from)) {
      }
      for (int step = from - 1; step >= 0; --step) {
        SCOPED_TRACE(fmt::format("{} from {} to {}", lab, from, step));
        device.launches = 0;
        device.copied = 0;
        run->seek(step);
        run->work_ahead(step);
        ASSERT_LE(device.launches, 6);
        ASSERT_LE(device.copied, 3 * state_bytes);
        ASSERT_LE(run->store().saved_bytes(), 8 * state_bytes);
      }
    }
  }
}

TEST_F(WorkAhead, AViewOutlastsTheSeekForAnotherOfItsStep) {
  const auto run = start("radix", {{"size", "64"}}, false, 0);
  const int steps = run->timeline().steps();
  const std::vector<unsigned char> flags = bytes_of(*run, steps, run->timeline().require("zeros"));
  const BufferView view = run->view(steps - 1, run->timeline().require("zeros"));
  run->view(steps - 1, run->timeline().primary);
  EXPECT_TRUE(std::ranges::equal(std::span(view.data, view.bytes()), flags));
}

/// Cancels at its `last` check.
struct CountingProgress : Progress {
  bool cancelled() const override { return ++checks >= last; }

  mutable std::atomic<int> checks = 0;
  int last = INT_MAX;
};

TEST(Cancelling, TheCpusLibraryChecksAtLeastOnceForEachMebibyte) {
  Device& cpu = *device_of(Backend::cpu);
  constexpr int count = 1 << 20;
  std::vector<unsigned> keys(count);
  std::vector<int> values(count);
  std::iota(keys.begin(), keys.end(), 0);
  const std::vector<std::function<void()>> calls = {
      [&] { cpu.sort_pairs(keys.data(), values.data(), count, 32); },
      [&] { cpu.exclusive_scan(values.data(), values.data(), count); },
      [&] { cpu.copy(values.data(), keys.data(), count * sizeof(int)); },
      [&] { cpu.fill(values.data(), 0, count * sizeof(int)); }};
  for (const std::function<void()>& call : calls) {
    CountingProgress progress;
    progress.last = 3;
    const CancelScope scope(progress);
    EXPECT_THROW(call(), Cancelled);
  }
}

TEST(Cancelling, MakingALargeInputStopsInItsFirstLaunch) {
  for (const Lab& lab : all_labs()) {
    CountingDevice device;
    CountingProgress progress;
    progress.last = 2;
    const Settings given = {{"size", std::to_string(lab.size_of(1 << 20))}};
    EXPECT_THROW(start_lab(device, progress, {&lab, given}), Cancelled) << lab.name;
    EXPECT_EQ(device.launches, 1) << lab.name;
    // Each of its threads may have had a block under way.
    EXPECT_LE(progress.checks, 2 + usable_cores());
  }
}

TEST(Cancelling, WorkAheadLeavesTheRunUsable) {
  CountingProgress progress;
  const auto run =
      start_lab(*device_of(Backend::cpu), progress,
                {.lab = &find_lab("bitonic"), .given = {{"size", "300"}}, .defers = true});
  const auto shown = buffers_at(*run, 20);
  for (int checks = 1; checks < 8; ++checks) {
    progress.last = progress.checks + checks;
    const auto work = [&] {
      while (run->work_ahead(20)) {
      }
    };
    EXPECT_THROW(work(), Cancelled);
    progress.last = INT_MAX;
    EXPECT_TRUE(buffers_at(*run, 20) == shown);
  }
  EXPECT_EQ(run->check_result(), std::nullopt);
}

}  // namespace
}  // namespace warpwalk
