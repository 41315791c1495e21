// The two methods of the tuned kd-tree build the same tree, and `lists` keeps its released steps.
#include <fmt/core.h>

#include <functional>
#include <random>

#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

class TunedTree : public testing::Test {
 protected:
  void SetUp() override {
    if (device_of(Backend::cuda) == nullptr) GTEST_SKIP() << "There is no CUDA device.";
  }

  static std::unique_ptr<RunAnalysis> build(Settings given,
                                            const std::optional<std::string>& values = {}) {
    given.set("variant", "tuned");
    return run_lab(*device_of(Backend::cuda), "kdtree", given, values);
  }

  static std::vector<unsigned char> last_bytes(RunAnalysis& run, const char* buffer) {
    return bytes_of(run.source(), run.timeline().steps(), run.timeline().require(buffer));
  }

  static int launches_of(RunAnalysis& run, const std::string& kernel) {
    return static_cast<int>(std::ranges::count(run.timeline().stages, kernel, &Stage::name));
  }

  /// With both axis rules, and with subtrees of both sizes.
  static void expect_same_tree(Settings given, const std::optional<std::string>& values = {}) {
    for (const char* axis : {"cycle", "widest"}) {
      given.set("axis", axis);
      given.set("method", "lists");
      const auto lists = build(given, values);
      given.set("method", "select");
      for (const char* kib : {"64", "auto"}) {
        given.set("shared-kib", kib);
        const auto select = build(given, values);
        const std::string name = name_of({"kdtree", given});
        EXPECT_EQ(select->check_result(), std::nullopt) << name;
        for (const char* buffer : {"order", "nodes"})
          EXPECT_TRUE(last_bytes(*select, buffer) == last_bytes(*lists, buffer)) << name;
      }
    }
  }

  static std::string typed_points(int count, const std::function<std::string(int)>& point) {
    std::string values;
    for (int index = 0; index < count; ++index) values += (index > 0 ? ";" : "") + point(index);
    return values;
  }
};

TEST_F(TunedTree, MethodsAgreeAroundEveryWarpSubtreeAndPassEdge) {
  for (const int size :
       {1, 2, 3, 5, 31, 32, 33, 65, 1025, 2048, 2049, 4096, 4097, 8193, 131'073, 262'145}) {
    for (const char* dimensions : {"2", "3"})
      expect_same_tree({{"size", std::to_string(size)}, {"leaf", "1"}, {"dimensions", dimensions}});
  }
}

TEST_F(TunedTree, MethodsAgreeAtAnyLeafAndDepth) {
  for (const char* leaf : {"3", "9", "2500", "40000"}) {
    for (const char* depth : {"0", "1", "5", "1024"})
      expect_same_tree({{"size", "30001"}, {"leaf", leaf}, {"depth", depth}});
  }
}

TEST_F(TunedTree, MethodsAgreeOnEveryDistribution) {
  for (const std::string& shape : find_lab("kdtree").require_setting("distribution").choices)
    expect_same_tree({{"size", "70001"}, {"leaf", "2"}, {"distribution", shape}});
}

TEST_F(TunedTree, TiesAndOutliersThatCrowdABinAreCountedAgain) {
  std::mt19937 random(1);
  const std::array zeros = {"0", "-0", "1e-44", "0", "-0"};
  const std::vector<std::function<std::string(int)>> inputs = {
      [](int) { return "1.5,1.5,1.5"; }, [](int index) { return fmt::format("0,{}", -index); },
      [&](int) { return fmt::format("{},{}", zeros[random() % 5], zeros[random() % 5]); },
      [&](int index) {
        return index < 2 ? fmt::format("{0}e38,{0}e38", 6 * index - 3)
                         : fmt::format("{},{}", random() % 9999, random() % 3);
      }};
  for (const auto& point : inputs) {
    const std::string values = typed_points(90'001, point);
    expect_same_tree({{"leaf", "1"}}, values);
    EXPECT_GT(launches_of(*build({{"method", "select"}}, values), "recount_bins"), 0) << point(9);
  }
}

TEST_F(TunedTree, EveryStepOfSelectionHasItsCaptionAndShowsTheSameBytesBothWays) {
  const auto run = build({{"method", "select"}, {"size", "20001"}, {"distribution", "lattice"}});
  const auto all_bytes = [&](int step) {
    std::vector<std::vector<unsigned char>> buffers;
    for (const char* name : {"order", "labels", "keys", "windows", "bins", "boxes"})
      buffers.push_back(bytes_of(run->source(), step, run->timeline().require(name)));
    return buffers;
  };
  std::vector<std::vector<std::vector<unsigned char>>> seen(1);
  for (int step = 1; step <= run->timeline().steps(); ++step) {
    EXPECT_FALSE(mentions(run->run_info().describe(step, nullptr).caption, "is finished")) << step;
    seen.push_back(all_bytes(step));
  }
  for (int step = run->timeline().steps(); step > 0; --step)
    EXPECT_TRUE(all_bytes(step) == seen[step]) << step;
}

TEST_F(TunedTree, KeepsItsReleasedStepsUpToTwoToTheTwentyAndWithListsAbove) {
  EXPECT_EQ(build({{"size", "37"}})->timeline().steps(), 12);
  EXPECT_EQ(build({{"size", "20000"}})->timeline().steps(), 27);
  EXPECT_EQ(build({{"size", "1048576"}})->timeline().steps(), 42);
  EXPECT_EQ(build({{"size", "2097152"}, {"method", "lists"}})->timeline().steps(), 45);
  EXPECT_EQ(launches_of(*build({{"size", "1048577"}}), "partition_points"), 2);
}

}  // namespace
}  // namespace warpwalk
