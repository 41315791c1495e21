// The labs on small inputs whose answers are known by hand.
#include "gpu/runtime/geometry.hpp"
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
    EXPECT_EQ(values_of<int>(run_lab(device(), trial.lab, given, keys)->timeline(), "index"),
              (std::vector{8, 3, 2, 5, 0, 4, 6, 1, 7}))
        << name_of(trial);
    if (trial.lab != "bitonic") continue;
    given.set("order", "descending");
    EXPECT_EQ(values_of<int>(run_lab(device(), trial.lab, given, keys)->timeline(), "index"),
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
        values_of<int>(run_lab(device(), trial.lab, given, "2147483647,-1,-2147483648,2147483647,0")
                           ->timeline(),
                       "index"),
        (std::vector{2, 1, 4, 0, 3}));
    given.set("type", "u32");
    EXPECT_EQ(
        values_of<int>(run_lab(device(), trial.lab, given, "4294967295,0,2147483648")->timeline(),
                       "index"),
        (std::vector{1, 2, 0}));
  }
}

TEST_P(Answers, CompactionFlagsScansAndScatters) {
  const auto run = run_lab(device(), "compact", {{"block", "2"}}, "3,0,0,-4,7,0,2");
  EXPECT_EQ(values_of<int>(run->timeline(), "flags"), (std::vector{1, 0, 0, 1, 1, 0, 1}));
  EXPECT_EQ(values_of<int>(run->timeline(), "sums"), (std::vector{2, 2}));
  EXPECT_EQ(values_of<int>(run->timeline(), "offsets"), (std::vector{0, 1, 1, 1, 2, 3, 3}));
  EXPECT_EQ(values_of<int>(run->timeline(), "output"), (std::vector{3, -4, 7, 2}));
  const auto above =
      run_lab(device(), "compact", {{"keep", "above"}, {"threshold", "0.1"}}, "0.1,nan,0.25,-3");
  EXPECT_EQ(values_of<float>(above->timeline(), "output"), (std::vector{0.25F}));
}

TEST_P(Answers, KdTreesSplitAtTheMedianOrTheMiddle) {
  constexpr const char* points = "10,0; 0,1; 1,2; 2,3; 3,4";
  const auto median = run_lab(device(), "kdtree", {{"leaf", "3"}}, points);
  const std::vector<Node> halved = values_of<Node>(median->timeline(), "nodes");
  ASSERT_EQ(halved.size(), 3U);
  EXPECT_EQ(std::tuple(halved[0].axis, halved[0].split, halved[1].end), std::tuple(0, 2.0F, 3));
  EXPECT_EQ(values_of<int>(median->timeline(), "order"), (std::vector{1, 2, 3, 4, 0}));
  const std::vector<Node> cut = values_of<Node>(
      run_lab(device(), "kdtree", {{"variant", "midpoint"}, {"leaf", "4"}}, points)->timeline(),
      "nodes");
  EXPECT_EQ(std::tuple(cut[0].axis, cut[0].split, cut[1].end), std::tuple(0, 5.0F, 4));
}

TEST_P(Answers, SurveyCoordinatesAreRecentred) {
  const auto run = run_lab(device(), "kdtree", {}, "500000.01,4000000.5; 500000.02,4000001.5");
  ASSERT_TRUE(run->outline().origin);
  const std::vector<float> points = values_of<float>(run->timeline(), "points");
  EXPECT_NEAR(points[2] + (*run->outline().origin)[0], 500000.02, 1e-6);
}

}  // namespace
}  // namespace warpwalk
