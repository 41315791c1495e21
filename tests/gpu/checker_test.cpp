// The checker on kernels with known bugs, on every fault, and on every correct variant.
#include <set>

#include "gpu/analysis/findings.hpp"
#include "tests/support/kernels.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Checks);

std::vector<Finding> hazards_of(Device& device, const char* name, bool buggy,
                                ThreadOrder order = {}) {
  const auto source = run_kernel(
      device, 64, {{"kernel", "checker"}, {"case", name}, {"buggy", buggy ? "yes" : "no"}},
      {order, true});
  return source->check().value().all;
}

std::unique_ptr<RunAnalysis> run_broken(Device& device, std::string_view lab, std::string_view name,
                                        const Settings& given = {}) {
  static Progress unwatched;
  const Fault& fault = open_source(std::string(lab)).require_fault(name);
  return std::make_unique<RunAnalysis>(start_lab(
      device, unwatched, {.lab = &find_lab(lab), .given = fault.overlaid(given), .fault = &fault}));
}

TEST_P(Checks, FindEachBugAndNoFalseOneInAnyThreadOrder) {
  const std::map<const char*, BugKind> cases = {{"barrier", BugKind::race},
                                                {"other-warp", BugKind::race},
                                                {"other-lanes", BugKind::race},
                                                {"sum", BugKind::race},
                                                {"blocks", BugKind::race},
                                                {"fence", BugKind::race},
                                                {"unwritten-sum", BugKind::uninitialized},
                                                {"unwritten-tile", BugKind::uninitialized},
                                                {"branch", BugKind::divergent_barrier},
                                                {"bounds", BugKind::out_of_bounds},
                                                {"launch", BugKind::bad_launch}};
  using Order = ThreadOrder::Kind;
  for (const Order order : {Order::forwards, Order::backwards, Order::shuffled}) {
    for (const auto& [name, kind] : cases) {
      EXPECT_TRUE(hazards_of(device(), name, false, {order}).empty()) << name;
      const std::vector<Finding> found = hazards_of(device(), name, true, {order});
      EXPECT_EQ(found.size(), 1U) << name;
      for (const Finding& each : found) EXPECT_EQ(each.kind, kind) << name << ": " << each.message;
    }
  }
}

TEST_P(Checks, NameTheThreadsAndTheCellAndGroupTheRepeats) {
  const Finding race = hazards_of(device(), "barrier", true).at(0);
  EXPECT_EQ(race.count, 64);
  EXPECT_EQ(race.step, 2);
  EXPECT_EQ(race.threads.at(0), race.cell.value().index);
  EXPECT_EQ(race.threads.at(1), 63 - race.threads[0]);
  EXPECT_EQ(race.places.at(1).line, race.places[0].line + 2);
  const Finding unwritten = hazards_of(device(), "unwritten-tile", true).at(0);
  EXPECT_EQ(std::tuple(unwritten.count, unwritten.step, unwritten.cell.value().index),
            std::tuple(32, 3, 1));
}

TEST_P(Checks, FindNothingInAnyCorrectVariant) {
  for (const auto& [size, block] : {std::pair(1, 32), std::pair(37, 2), std::pair(300, 64)}) {
    for (const Trial& trial : every_trial(size, block)) {
      const Findings found = examine(*run_lab(device(), trial.lab, trial.given));
      EXPECT_EQ(found.unchecked_launches, 0) << name_of(trial);
      for (const Finding& finding : found.all) ADD_FAILURE() << name_of(trial) << finding.message;
    }
  }
}

TEST_P(Checks, FollowALookBackThatIsTooLargeToKeep) {
  const Findings found = examine(
      *run_lab(device(), "scan", {{"variant", "lookback"}, {"size", "20000"}, {"block", "128"}}));
  EXPECT_TRUE(found.all.empty() && found.unchecked_launches == 0);
}

TEST_P(Checks, FindEveryFaultAtItsOwnSettings) {
  for (const Lab& lab : all_labs()) {
    EXPECT_FALSE(faults_of(lab).empty()) << lab.name;
    for (const Fault* fault : faults_of(lab)) {
      const auto run = run_broken(device(), lab.name, fault->name);
      EXPECT_TRUE(examine(*run).has(fault->kind)) << fault->name;
      EXPECT_TRUE(!fault->summary.empty() && fault->explanation.ends_with('.')) << fault->name;
      std::ptrdiff_t changed = 0;
      for (const SourceFile* file : run->run_info().files)
        changed += std::ranges::count_if(
            file->rows, [](const auto& row) { return row.added || row.number == 0; });
      EXPECT_GT(changed, 0) << fault->name;
    }
  }
}

TEST_P(Checks, EveryFaultEndsAtAnySizeAndShowsTheSameBytesBothWays) {
  for (const Lab& lab : all_labs()) {
    for (const Fault* fault : faults_of(lab)) {
      for (const auto& [size, block] : {std::pair(1, "32"), {7, "2"}, {130, "1024"}, {515, "32"}}) {
        const auto run = run_broken(device(), lab.name, fault->name,
                                    {{"size", trial_size(lab, size)}, {"block", block}});
        const int last = run->timeline().steps();
        const int buffer = run->timeline().require(lab.results.front());
        const auto first_seen = bytes_of(run->source(), last / 2, buffer);
        for (const Finding& finding : examine(*run).all) EXPECT_LE(finding.step, last);
        EXPECT_TRUE(bytes_of(run->source(), last / 2, buffer) == first_seen)
            << fault->name << " " << size;
      }
    }
  }
}

TEST_P(Checks, BlameARaceOnTheDivergentBarrierBeforeIt) {
  const Findings found = examine(*run_broken(device(), "scan", "conditional-barrier"));
  const auto race = std::ranges::find(found.all, BugKind::race, &Finding::kind);
  ASSERT_NE(race, found.all.end());
  EXPECT_NE(race->message.find("fix that barrier first"), std::string::npos) << race->message;
}

TEST_P(Checks, FindNothingAtSizesThatHideAFault) {
  EXPECT_TRUE(
      examine(*run_broken(device(), "bitonic", "power-of-two-only", {{"size", "64"}})).all.empty());
  EXPECT_TRUE(
      examine(*run_broken(device(), "reduce", "zero-identity", {{"size", "16"}})).all.empty());
  EXPECT_TRUE(
      examine(*run_broken(device(), "grid", "swapped-launch", {{"size", "500"}})).all.empty());
}

TEST_P(Checks, ShowWhereAWrongRunFirstDiffers) {
  // Tiles of 8: the first is right without its offset.
  const auto run = run_broken(device(), "scan", "missing-block-offset");
  const Finding wrong = examine(*run).all.at(0);
  EXPECT_EQ(wrong.step, run->timeline().steps());
  EXPECT_EQ(wrong.cell, (CellId{run->timeline().require("output"), 8}));
  // The first spare thread's cell, as soon as the tile is loaded.
  const auto padded = run_broken(device(), "reduce", "zero-identity");
  const Finding early = examine(*padded).all.at(0);
  EXPECT_EQ(early.step, 1);
  EXPECT_EQ(early.cell, (CellId{padded->timeline().require("tile"), 12}));
}

TEST(ThreadOrders, ChangeTheAnswerOfARaceAndRepeatWithTheSeed) {
  const auto answer = [](const char* order) {
    return values_of<int>(
        run_broken(*device_of(Backend::cpu), "scan", "in-place", {{"thread-order", order}})
            ->source(),
        "output");
  };
  // Going backwards, each thread reads its left neighbour before that is overwritten.
  EXPECT_EQ(answer("backwards"),
            values_of<int>(run_lab(*device_of(Backend::cpu), "scan", {})->source(), "output"));
  EXPECT_EQ((std::set{answer("forwards"), answer("backwards"), answer("shuffled")}).size(), 3U);
  EXPECT_EQ(answer("shuffled"), answer("shuffled"));
}

}  // namespace
}  // namespace warpwalk
