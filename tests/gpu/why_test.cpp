// `why` for labs: exactly the inputs that flow into a cell, also through library steps.
#include <numeric>
#include <random>

#include "gpu/analysis/provenance.hpp"
#include "gpu/analysis/statistics.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Why);

std::string typed(const std::vector<int>& values) {
  std::string text;
  for (const int value : values) text += fmt::format("{}{}", text.empty() ? "" : ",", value);
  return text;
}

Provenance past_of(RunAnalysis& run, const char* buffer, int cell, int step = -1) {
  return trace_back(run.tracer(), step < 0 ? run.timeline().steps() : step,
                    {run.timeline().require(buffer), cell}, 100'000);
}

std::vector<int> indices_of(const std::vector<CellId>& cells) {
  std::vector<int> indices(cells.size());
  std::ranges::transform(cells, indices.begin(), &CellId::index);
  return indices;
}

std::vector<int> first_indices(int count) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

TEST_P(Why, ChangingAnInputChangesASumExactlyWhenItIsListed) {
  std::mt19937 random(testing::UnitTest::GetInstance()->random_seed());
  for (const auto& [lab, variant, block] : {std::tuple("scan", "blelloch", "4"),
                                            {"scan", "hillis-steele", "8"},
                                            {"scan", "shuffle", "64"},
                                            {"scan", "lookback", "32"},
                                            {"reduce", "tree", "8"},
                                            {"reduce", "atomic", "16"},
                                            {"reduce", "shuffle", "32"}}) {
    // Equal values, zeros and sums that cancel abound.
    std::vector<int> input(65 + random() % 10);
    for (int& value : input) value = static_cast<int>(random() % 3) - 1;
    const bool is_scan = std::string_view(lab) == "scan";
    const char* result = is_scan ? "output" : "result";
    Settings given = {{"variant", variant}, {"block", block}};
    if (is_scan) given.set("mode", random() % 2 == 0 ? "inclusive" : "exclusive");
    SCOPED_TRACE(fmt::format("{} {} of {}", lab, variant, typed(input)));

    const auto run = run_lab(device(), lab, given, typed(input));
    const auto sums_of = [&](RunAnalysis& of) {
      return of.source().read(of.timeline().steps(), of.timeline().require(result), 0, 100);
    };
    const std::vector<Value> sums = sums_of(*run);
    std::vector<std::vector<int>> changed_by(sums.size());
    for (int term = 0; term < std::ssize(input); ++term) {
      std::vector<int> other = input;
      other[term] += 1000;
      const std::vector<Value> others = sums_of(*run_lab(device(), lab, given, typed(other)));
      for (std::size_t cell = 0; cell < sums.size(); ++cell) {
        if (others[cell] != sums[cell]) changed_by[cell].push_back(term);
      }
    }
    for (int cell = 0; cell < std::ssize(sums); ++cell) {
      const Provenance past = past_of(*run, result, cell);
      EXPECT_EQ(indices_of(past.inputs), changed_by[cell]) << cell;
      EXPECT_TRUE(past.chain.gaps.empty()) << cell;
    }
  }
}

TEST_P(Why, CallsOnlyARealCopyACopy) {
  const auto compact = run_lab(device(), "compact", {}, "1,0,1");
  const Provenance flag = past_of(*compact, "flags", 2);
  EXPECT_FALSE(flag.history.at(0).copied);
  EXPECT_EQ(indices_of(flag.inputs), std::vector{2});
  const Provenance kept = past_of(*compact, "output", 1);
  EXPECT_TRUE(kept.history.at(0).copied);
  EXPECT_EQ(indices_of(kept.inputs), std::vector{2});
  EXPECT_EQ(indices_of(kept.decided_by), (std::vector{0, 1}));
  // A sum with a zero has the bits of its other term.
  const auto reduce = run_lab(device(), "reduce", {}, "5,0");
  EXPECT_FALSE(past_of(*reduce, "result", 0).chain.writes.at(1).copied);
}

TEST_P(Why, FollowsEqualKeysThroughSwappedBuffers) {
  for (const char* variant : {"split", "digits"}) {
    const auto run =
        run_lab(device(), "radix", {{"variant", variant}, {"type", "i32"}}, "7,300,7,1,300,7,0,1");
    const std::vector<int> index = values_of<int>(run->source(), "index");
    const int keys = run->timeline().require("keys");
    for (int cell = 0; cell < std::ssize(index); ++cell) {
      const CellId original{keys, index[cell]};
      EXPECT_TRUE(past_of(*run, "keys", cell).inputs == std::vector{original}) << variant << cell;
      const Chain future = trace_forward(run->tracer(), 0, original, 10'000);
      EXPECT_TRUE(std::ranges::any_of(
          future.writes,
          [&](const Write& write) {
            return write.step == run->timeline().steps() && write.cell == CellId{keys, cell};
          }))
          << variant << cell;
    }
  }
}

TEST_P(Why, FollowsALibrarysScan) {
  const auto run = run_lab(device(), "compact", {{"variant", "ballot"}, {"size", "100"}});
  const Provenance past = past_of(*run, "starts", 2);
  EXPECT_EQ(indices_of(past.inputs), first_indices(64));
  EXPECT_TRUE(past.chain.gaps.empty());
  EXPECT_EQ(past.history.at(0).sources.size(), 2U);
  EXPECT_TRUE(past_of(*run, "starts", 0).inputs.empty());
}

TEST_P(Why, FollowsALibrarysStableSort) {
  const auto run = run_lab(device(), "grid", {{"size", "60"}, {"cell", "0.5"}});
  const Timeline& timeline = run->timeline();
  const int step =
      std::ranges::find(timeline.stages, Stage::Kind::library, &Stage::kind)->first_step;
  const int order = timeline.require("order");
  const std::vector<int> sorted = values_of<int>(run->source(), "order", step);
  for (int place = 0; place < std::ssize(sorted); ++place) {
    // Before the sort, each cell of `order` holds its own index.
    const Write moved = past_of(*run, "order", place, step).chain.writes.at(0);
    EXPECT_TRUE(moved.copied && moved.step == step);
    EXPECT_EQ(moved.sources.at(0).cell, (CellId{order, sorted[place]}));
    EXPECT_EQ(trace_forward(run->tracer(), step - 1, {order, sorted[place]}, 1).writes.at(0).cell,
              (CellId{order, place}));
  }
}

TEST_P(Why, TellsAValueLikeTheFillFromAnUnwrittenCell) {
  const auto run = run_lab(device(), "scan", {{"mode", "inclusive"}}, "-16843010,0,1");
  RunSource& source = run->source();
  const auto unwritten = [&](int step, const char* name) {
    const int buffer = run->timeline().require(name);
    const std::vector<Value> values = source.read(step, buffer, 0, 3);
    const auto count = std::ranges::count_if(values, &Value::is_unwritten);
    EXPECT_EQ(summarize(device(), column_of(source.settled_view(step, buffer), 0)).unwritten,
              count);
    return count;
  };
  EXPECT_EQ(unwritten(1, "tile"), 0);
  EXPECT_EQ(unwritten(1, "output"), 3);
  EXPECT_EQ(unwritten(run->timeline().steps(), "output"), 0);
}

}  // namespace
}  // namespace warpwalk
