// The tuned variants and the baselines give correct results. `bench` measures their speed.
#include "gpu/labs/benchmarks/timing.hpp"
#include "gpu/model/geometry.hpp"
#include "gpu/replay/store.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

class Tuned : public testing::Test {
 protected:
  void SetUp() override {
    if (device_of(Backend::cuda) == nullptr) GTEST_SKIP() << "There is no CUDA device.";
  }

  static std::unique_ptr<RunAnalysis> expect_right(const Trial& trial,
                                                   const std::optional<std::string>& values = {}) {
    auto run = run_lab(*device_of(Backend::cuda), trial.lab, trial.given, values);
    EXPECT_EQ(run->check_result(), std::nullopt) << name_of(trial);
    return run;
  }
};

TEST_F(Tuned, AreRightAroundEveryPackWarpAndTileEdge) {
  for (const int size :
       {1,    2,    3,      5,      15,     16,     17,     31,     33,      48,
        511,  513,  1025,   2047,   2048,   2049,   4097,   2816,   2817,    8191,
        8192, 8193, 11'263, 11'264, 11'265, 16'385, 45'055, 45'057, 262'145, 1'200'007}) {
    for (const Trial& trial : every_trial(size, 32, true)) expect_right(trial);
  }
}

TEST_F(Tuned, AreRightWithEveryChoiceOfEverySetting) {
  for (const Trial& trial : every_trial(70'001, 32, true)) {
    for (const Setting& setting : find_lab(trial.lab).settings) {
      if (setting.name == "variant") continue;
      for (const std::string& choice : setting.choices) {
        Trial changed = trial;
        changed.given.set(setting.name, choice);
        expect_right(changed);
      }
    }
  }
}

TEST_F(Tuned, TheFusedSortIsRightWithBothCompares) {
  for (const char* compare : {"integer", "double"}) {
    for (const char* size : {"1", "33", "8193", "1200007"})
      expect_right({"bitonic", {{"variant", "fused"}, {"compare", compare}, {"size", size}}});
    // The words of the smallest keys are denormal as doubles.
    expect_right({"bitonic", {{"variant", "fused"}, {"compare", compare}, {"type", "u32"}}},
                 "1,0,4294967295,0,2,1");
    expect_right({"bitonic", {{"variant", "fused"}, {"compare", compare}}},
                 "0,-0,nan,-inf,inf,-3,nan");
  }
}

TEST_F(Tuned, TheFusedSortIsRightInSweepsAndInSinglePasses) {
  for (const char* kib : {"auto", "64"}) {
    for (const auto& [size, type, order, compare] :
         {std::array{"4194305", "f32", "descending", "double"},
          std::array{"9000001", "i32", "ascending", "integer"}}) {
      expect_right({"bitonic",
                    {{"variant", "fused"},
                     {"shared-kib", kib},
                     {"size", size},
                     {"type", type},
                     {"order", order},
                     {"compare", compare}}});
    }
  }
}

TEST_F(Tuned, TheFusedSortHasAStepForEachPassAtSmallSizesAndWithLittleSharedMemory) {
  const auto steps = [](const char* size, const char* kib) {
    return expect_right({"bitonic", {{"variant", "fused"}, {"size", size}, {"shared-kib", kib}}})
        ->timeline()
        .steps();
  };
  EXPECT_EQ(steps("8192", "auto"), 2);
  EXPECT_EQ(steps("2^20", "auto"), 12);
  EXPECT_EQ(steps("2^23", "64"), 18);
}

TEST_F(Tuned, SortsKeepTheBitsOfZerosAndNaNs) {
  const std::string values = "0,-0,nan,3,-nan,inf,-inf,-0,0,-3,nan";
  expect_right({"bitonic", {{"variant", "fused"}}}, values);
  expect_right({"bitonic", {{"variant", "fused"}, {"order", "descending"}}}, values);
  expect_right({"radix", {{"variant", "cub"}}}, values);
  for (const char* order : {"ascending", "descending"})
    expect_right({"bitonic", {{"variant", "fused"}, {"type", "i32"}, {"order", order}}},
                 "2147483647,0,-2147483648,2147483647,-1");
}

TEST_F(Tuned, TheTreeHasTheShapeOfTheMedianTreeAtAnyLeafAndDepth) {
  for (const char* leaf : {"1", "3", "9", "2500", "5000", "20000"}) {
    for (const char* depth : {"0", "1", "2", "5", "1024"}) {
      const auto shape = [&](const char* variant) {
        const auto run = expect_right(
            {"kdtree",
             {{"variant", variant}, {"size", "10001"}, {"leaf", leaf}, {"depth", depth}}});
        std::vector<std::array<int, 3>> nodes;
        for (const Node& node : values_of<Node>(run->source(), "nodes"))
          nodes.push_back({node.left, node.begin, node.end});
        return nodes;
      };
      EXPECT_TRUE(shape("tuned") == shape("median")) << leaf << " " << depth;
    }
  }
}

TEST_F(Tuned, EveryStepHasACaptionAndShowsTheSameBytesBothWays) {
  for (const Trial& trial : every_trial(20'001, 32, true)) {
    const auto run = expect_right(trial);
    const int buffer = run->timeline().require(find_lab(trial.lab).results.front());
    std::vector<std::vector<unsigned char>> seen;
    for (int step = 0; step <= run->timeline().steps(); ++step) {
      EXPECT_TRUE(run->run_info().describe(step, nullptr).caption.ends_with('.'));
      seen.push_back(bytes_of(run->source(), step, buffer));
    }
    for (int step = run->timeline().steps(); step >= 0; --step)
      EXPECT_TRUE(bytes_of(run->source(), step, buffer) == seen[step]) << name_of(trial);
  }
}

TEST(TunedOnTheCpu, IsRefusedWithTheReason) {
  for (const Trial& trial : every_trial(8, 32, true)) {
    EXPECT_PRED2(mentions,
                 error_of([&] { run_lab(*device_of(Backend::cpu), trial.lab, trial.given); }),
                 "tuned for a CUDA GPU");
  }
}

ON_EACH_DEVICE(Benchmarks);

TEST_P(Benchmarks, EveryEntryIsRightAfterItsRepeats) {
  Progress progress;
  for (const Benchmark& benchmark : all_benchmarks()) {
    for (const BenchmarkEntry& entry : benchmark.entries) {
      const bool needs_cuda = &entry == benchmark.tuned() ||
                              entry.kind == BenchmarkEntry::Kind::cub ||
                              entry.kind == BenchmarkEntry::Kind::pointers;
      if (needs_cuda && GetParam() == Backend::cpu) continue;
      const Timing timing = time_entry(device(), progress, benchmark, entry, {1001, 3});
      EXPECT_EQ(timing.mismatch, std::nullopt) << benchmark.name << ", " << entry.name;
      EXPECT_GT(timing.seconds.most, 0) << benchmark.name << ", " << entry.name;
    }
  }
}

TEST_P(Benchmarks, CountTheWorkAndDepthOfASortingNetwork) {
  Progress progress;
  const Benchmark& benchmark = benchmark_of(find_lab("bitonic"));
  const Effort effort = count_effort(device(), progress, benchmark, benchmark.entries.front(), 16);
  // Ten stages of eight pairs; each is read, keys and indices, and perhaps written.
  EXPECT_EQ(effort.depth, 10);
  EXPECT_TRUE(effort.work > 320 && effort.work < 640 && !effort.partial) << effort.work;
}

TEST_P(Benchmarks, WithNoSpareMemoryARunHoldsAtMostThreeTimesItsBuffers) {
  for (const Trial& trial : every_trial(5000, 256)) {
    const auto run = run_lab(device(), trial.lab, trial.given, {}, 0);
    const Store& store = dynamic_cast<Replay&>(run->source()).store();
    std::size_t own = 0;
    std::size_t held = 0;
    for (int step = run->timeline().steps(); step >= 0; step -= 1 + step / 4) {
      run->source().seek(step);
      own = std::max(own, store.live_bytes());
      held = std::max(held, store.live_bytes() + store.saved_bytes());
    }
    EXPECT_LE(held, 3 * own) << name_of(trial);
  }
}

}  // namespace
}  // namespace warpwalk
