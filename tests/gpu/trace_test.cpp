// The trace, and what is derived from it: memory counters, work, and provenance.
#include "gpu/analysis/provenance.hpp"
#include "gpu/analysis/requests.hpp"
#include "tests/support/kernels.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Tracing);

TEST_P(Tracing, CountsSectorsAndBankConflictsOfKnownStrides) {
  for (const auto& [stride, sectors, conflicts] :
       {std::tuple(1, 4, 0), {2, 8, 1}, {32, 32, 31}, {33, 32, 0}, {0, 1, 0}}) {
    const auto run =
        run_kernel(device(), 1056, {{"kernel", "strided"}, {"stride", std::to_string(stride)}});
    const std::vector<LaneRequest> requests =
        requests_of(run->timeline(), *Tracer(*run).of_block(0, 0), 0, 0);
    ASSERT_EQ(requests.size(), 3U);
    EXPECT_EQ(requests[0].sectors, sectors) << "stride " << stride;
    EXPECT_EQ(requests[1].conflicts, conflicts) << "stride " << stride;
    EXPECT_EQ(requests[2].sectors, 4);
  }
}

TEST_P(Tracing, CountsAtomicsAtOneAddress) {
  const auto run = run_kernel(device(), 64, {{"kernel", "atomics"}});
  EXPECT_EQ(requests_of(run->timeline(), *Tracer(*run).of_block(1, 1), 1, 0).back().queue, 32);
}

TEST_P(Tracing, PaddingEndsTheScansBankConflicts) {
  const auto conflicts = [&](const char* padding) {
    const auto run =
        run_lab(device(), "compact", {{"size", "512"}, {"block", "256"}, {"padding", padding}});
    int total = 0;
    for (int barriers = 0; barriers <= std::ssize(run->timeline().stages[1].barriers); ++barriers) {
      for (const LaneRequest& request :
           requests_of(run->timeline(), *run->tracer().of_block(1, 0), 0, barriers))
        total += request.conflicts;
    }
    return total;
  };
  EXPECT_GT(conflicts("off"), 100);
  EXPECT_EQ(conflicts("on"), 0);
}

TEST_P(Tracing, MarksAccessesOutOfBounds) {
  const auto run = run_kernel(device(), 4, {{"kernel", "stray"}});
  EXPECT_EQ(std::ranges::count(Tracer(*run).of_block(0, 0)->accesses, true, &Access::outside), 16);
}

TEST_P(Tracing, CountsTheWorkOfARun) {
  const auto run = run_kernel(device(), 8, {{"kernel", "reverse"}});
  Costs costs;
  measure_costs(*run, 0, 1, costs);
  EXPECT_TRUE(costs.complete());
  EXPECT_EQ(costs.work(), 8U * 4);
}

TEST_P(Tracing, FollowsASortedKeyToItsInputAndBack) {
  for (const char* size : {"13", "5000"}) {
    for (const char* variant : {"global", "shared", "textbook"}) {
      const auto run =
          run_lab(device(), "bitonic", {{"variant", variant}, {"size", size}, {"block", "4"}});
      const CellId sorted{0, 9};
      const CellId original{0, values_of<int>(run->source(), "index")[sorted.index]};
      const Provenance past = trace_back(run->tracer(), run->timeline().steps(), sorted, 10'000);
      EXPECT_TRUE(past.inputs == std::vector{original} && past.chain.gaps.empty())
          << variant << " " << size;
      const Chain future = trace_forward(run->tracer(), 0, original, 10'000);
      ASSERT_FALSE(future.writes.empty());
      EXPECT_TRUE(future.writes.back().cell == sorted) << variant << " " << size;
    }
  }
}

TEST_P(Tracing, FindsAllTheTermsOfAPrefixSumAcrossBlocks) {
  const auto run =
      run_lab(device(), "compact", {{"size", "40"}, {"block", "2"}, {"distribution", "uniform"}});
  const Provenance past = trace_back(run->tracer(), run->timeline().steps(),
                                     {run->timeline().find("offsets"), 37}, 10'000);
  std::vector<int> terms(past.inputs.size());
  std::ranges::transform(past.inputs, terms.begin(), &CellId::index);
  std::vector<int> expected(37);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(terms, expected);
}

TEST_P(Tracing, SaysWhereAChainStops) {
  const auto scan = run_lab(device(), "compact", {{"size", "500"}});
  EXPECT_PRED2(mentions,
               trace_back(scan->tracer(), scan->timeline().steps(),
                          {scan->timeline().find("offsets"), 499}, 20)
                   .chain.gaps.at(0),
               "too many branches");
}

TEST(Tracing, IsTheSameOnTheCpuAndTheGpu) {
  if (device_of(Backend::cuda) == nullptr) GTEST_SKIP() << "There is no CUDA device.";
  for (const Trial& trial : every_trial(75, 8)) {
    const auto cpu = run_lab(*device_of(Backend::cpu), trial.lab, trial.given);
    const auto gpu = run_lab(*device_of(Backend::cuda), trial.lab, trial.given);
    ASSERT_EQ(cpu->run_info().labels, gpu->run_info().labels) << name_of(trial);
    // After a launch that depends on thread order, the two may legitimately differ.
    for (int stage = 0;
         stage < std::ssize(cpu->timeline().stages) && !cpu->timeline().stages[stage].unordered;
         ++stage) {
      const auto expected = cpu->tracer().of_block(stage, 0);
      const auto actual = gpu->tracer().of_block(stage, 0);
      if (expected == nullptr) continue;
      const auto [first, second] = std::ranges::mismatch(expected->accesses, actual->accesses);
      if (first == expected->accesses.end() && second == actual->accesses.end()) continue;
      ADD_FAILURE() << name_of(trial) << ": " << cpu->timeline().stages[stage].name << " differs"
                    << (first != expected->accesses.end()
                            ? fmt::format(" at line {}", first->place.line)
                            : "");
      break;
    }
  }
}

}  // namespace
}  // namespace warpwalk
