// The labs on small inputs whose answers are known by hand.
#include <climits>

#include "gpu/model/geometry.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Answers);

TEST_P(Answers, SortsAreStableWithNanLastAndZerosEqual) {
  constexpr const char* keys = "3,nan,0,-1.5,3,-0,inf,-nan,-inf";
  for (const Trial& trial : every_trial(1, 2)) {
    if (trial.lab != "bitonic" && trial.lab != "radix") continue;
    Settings given = trial.given;
    given.set("type", "f32");
    EXPECT_EQ(values_of<int>(run_lab(device(), trial.lab, given, keys)->source(), "index"),
              (std::vector{8, 3, 2, 5, 0, 4, 6, 1, 7}))
        << name_of(trial);
    if (trial.lab != "bitonic") continue;
    given.set("order", "descending");
    EXPECT_EQ(values_of<int>(run_lab(device(), trial.lab, given, keys)->source(), "index"),
              (std::vector{6, 0, 4, 2, 5, 3, 8, 1, 7}))
        << name_of(trial);
  }
}

TEST_P(Answers, SortsTakeTheWholeRangeOfIntegers) {
  for (const Trial& trial : every_trial(1, 2)) {
    if (trial.lab != "bitonic" && trial.lab != "radix") continue;
    Settings given = trial.given;
    given.set("type", "i32");
    EXPECT_EQ(
        values_of<int>(
            run_lab(device(), trial.lab, given, "2147483647,-1,-2147483648,2147483647,0")->source(),
            "index"),
        (std::vector{2, 1, 4, 0, 3}));
    given.set("type", "u32");
    EXPECT_EQ(
        values_of<int>(run_lab(device(), trial.lab, given, "4294967295,0,2147483648")->source(),
                       "index"),
        (std::vector{1, 2, 0}));
  }
}

TEST_P(Answers, CompactionFlagsScansAndScatters) {
  const auto run = run_lab(device(), "compact", {{"block", "2"}}, "3,0,0,-4,7,0,2");
  EXPECT_EQ(values_of<int>(run->source(), "flags"), (std::vector{1, 0, 0, 1, 1, 0, 1}));
  EXPECT_EQ(values_of<int>(run->source(), "sums"), (std::vector{2, 2}));
  EXPECT_EQ(values_of<int>(run->source(), "offsets"), (std::vector{0, 1, 1, 1, 2, 3, 3}));
  EXPECT_EQ(values_of<int>(run->source(), "output"), (std::vector{3, -4, 7, 2}));
  const auto above =
      run_lab(device(), "compact", {{"keep", "above"}, {"threshold", "0.1"}}, "0.1,nan,0.25,-3");
  EXPECT_EQ(values_of<float>(above->source(), "output"), (std::vector{0.25F}));
}

TEST_P(Answers, KdTreesSplitAtTheMedianOrTheMiddle) {
  constexpr const char* points = "10,0; 0,1; 1,2; 2,3; 3,4";
  const auto median = run_lab(device(), "kdtree", {{"leaf", "3"}}, points);
  const std::vector<Node> halved = values_of<Node>(median->source(), "nodes");
  ASSERT_EQ(halved.size(), 3U);
  EXPECT_EQ(std::tuple(halved[0].axis, halved[0].split, halved[1].end), std::tuple(0, 2.0F, 3));
  EXPECT_EQ(values_of<int>(median->source(), "order"), (std::vector{1, 2, 3, 4, 0}));
  const std::vector<Node> cut = values_of<Node>(
      run_lab(device(), "kdtree", {{"variant", "midpoint"}, {"leaf", "4"}}, points)->source(),
      "nodes");
  EXPECT_EQ(std::tuple(cut[0].axis, cut[0].split, cut[1].end), std::tuple(0, 5.0F, 4));
}

TEST_P(Answers, TextCompactionKeepsTheByteAfterEachComma) {
  const auto output = [&](const char* variant) {
    const auto run = run_lab(device(), "compact", {{"variant", variant}, {"keep", "after"}},
                             "230olsdl,Msdif,0aldfjk,zalsdfjk");
    const std::vector<char> bytes = values_of<char>(run->source(), "output");
    return std::string(bytes.begin(), bytes.end());
  };
  EXPECT_EQ(output("scan"), "M0z");
  EXPECT_EQ(output("ballot"), "M0z");
  EXPECT_TRUE(std::ranges::is_permutation(output("atomic"), std::string("M0z")));
  EXPECT_EQ(output("sparse").substr(8, 3), std::string("\0M\0", 3));
}

TEST(Answers, TheCpuShowsThatAnAtomicCounterLosesTheOrder) {
  const auto run =
      run_lab(*device_of(Backend::cpu), "compact", {{"variant", "atomic"}}, "1,2,3,4,5,6,7,8");
  EXPECT_FALSE(std::ranges::is_sorted(values_of<int>(run->source(), "output")));
}

TEST_P(Answers, ScansWrapAndStartFromTheIdentity) {
  for (const Variant& variant : find_lab("scan").variants) {
    if (variant.tuned && GetParam() == Backend::cpu) continue;
    const auto scan = [&](const char* op, const char* values) {
      return run_lab(device(), "scan", {{"variant", variant.name}, {"op", op}}, values);
    };
    EXPECT_EQ(values_of<int>(scan("sum", "2147483647,1,5")->source(), "output"),
              (std::vector{0, INT_MAX, INT_MIN}))
        << variant.name;
    EXPECT_EQ(values_of<int>(scan("max", "-7,-9,-2,0")->source(), "output"),
              (std::vector{INT_MIN, -7, -7, -2}))
        << variant.name;
    const auto floats = scan("min", "2.5,nan,1");
    const std::vector<float> least = values_of<float>(floats->source(), "output");
    EXPECT_TRUE(least[0] == INFINITY && least[1] == 2.5F && std::isnan(least[2]) &&
                !floats->check_result())
        << variant.name;
  }
}

TEST_P(Answers, ReductionsSumIn64BitsAndSpreadNan) {
  for (const Variant& variant : find_lab("reduce").variants) {
    if (variant.tuned && GetParam() == Backend::cpu) continue;
    const auto reduce = [&](const char* op, const char* values) {
      return run_lab(device(), "reduce", {{"variant", variant.name}, {"op", op}}, values);
    };
    EXPECT_EQ(values_of<long long>(reduce("sum", "2147483647,2147483647,2")->source(), "result")[0],
              1LL << 32)
        << variant.name;
    EXPECT_EQ(values_of<float>(reduce("max", "-2.5,-1.5,-3")->source(), "result")[0], -1.5F)
        << variant.name;
    for (const char* op : {"sum", "min", "max"})
      EXPECT_TRUE(std::isnan(values_of<float>(reduce(op, "1,nan,-3")->source(), "result")[0]))
          << variant.name << op;
  }
}

TEST_P(Answers, AGridCountsThePointsOfTheCellsAround) {
  const auto run = run_lab(device(), "grid", {{"box", "0,0,0,4,4,4"}, {"cell", "1"}},
                           "1.5,0,0; 0,0,0; 4,4,9; 2,1,1");
  EXPECT_EQ(values_of<int>(run->source(), "cell"), (std::vector{1, 0, 63, 22}));
  EXPECT_EQ(values_of<int>(run->source(), "neighbours"), (std::vector{2, 1, 0, 1}));
  EXPECT_EQ(values_of<int>(run->source(), "kept"), (std::vector{0, 1, 3}));
  const std::string refusal = error_of([&] {
    run_lab(device(), "grid", {{"box", "0,0,0,1,1,1"}, {"cell", "0.0001"}});
  });
  EXPECT_TRUE(mentions(refusal, "1,000,000,000,000 cells") && mentions(refusal, "would fit"))
      << refusal;
}

TEST_P(Answers, ASearchFindsTheNearestFirstAndPrunes) {
  const auto run = run_lab(device(), "kdtree", {{"leaf", "1"}, {"query", "0.9,0"}, {"k", "2"}},
                           "0,0; 50,50; 1,0; 60,60; 2,0");
  EXPECT_EQ(values_of<int>(run->source(), "nearest"), (std::vector{2, 0}));
  EXPECT_GT(std::ranges::count(values_of<int>(run->source(), "marks"), Mark::pruned), 0);
}

TEST_P(Answers, ASearchOrdersDistancesThatRoundToOneDenormal) {
  for (const char* variant : {"midpoint", "median"}) {
    const auto run =
        run_lab(device(), "kdtree", {{"variant", variant}, {"query", "0,0"}, {"k", "2"}},
                "1.4e-45,1.4e-45; 1.4e-45,0; 0,4e-45");
    EXPECT_EQ(values_of<int>(run->source(), "nearest"), (std::vector{1, 0}));
    EXPECT_FALSE(run->check_result());
  }
}

TEST_P(Answers, SurveyCoordinatesAreRecentred) {
  const auto run = run_lab(device(), "kdtree", {}, "500000.01,4000000.5; 500000.02,4000001.5");
  ASSERT_TRUE(run->run_info().origin);
  const std::vector<float> points = values_of<float>(run->source(), "points");
  EXPECT_NEAR(points[2] + (*run->run_info().origin)[0], 500000.02, 1e-6);
}

}  // namespace
}  // namespace warpwalk
