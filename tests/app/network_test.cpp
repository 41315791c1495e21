// What the network, flow and states views are told of a run, and the marks and labels of cells.
#include "app/worker/queries/network.hpp"

#include "app/ui/svg.hpp"
#include "app/views/network_layout.hpp"
#include "app/views/offscreen.hpp"
#include "app/views/view_arguments.hpp"
#include "app/worker/queries/array.hpp"
#include "app/worker/queries/flow.hpp"
#include "app/worker/queries/look_back.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Networks);

Spec lab_spec(const char* lab, Settings given, std::optional<std::string> values = {}) {
  return {&open_source(lab), std::move(given), {.values = std::move(values)}};
}

QueryContext context_of(Device& device, const Spec& spec) {
  static Progress unwatched;
  return {spec, start_run(spec, device, unwatched)};
}

Device& the_cpu() { return *device_of(Backend::cpu); }

std::string svg_of(const Spec& spec, const char* view, int step, glm::ivec2 pixels = {1200, 675}) {
  Offscreen screen(the_cpu(), pixels, "auto");
  State state{.spec = spec, .views = ViewSet{view}};
  screen.open(state);
  state.playback.go_to(step);
  return screen.svg(state);
}

TEST_P(Networks, HaveEveryComparatorWhetherItSwapsOrNot) {
  for (const char* variant : {"global", "shared", "textbook"}) {
    QueryContext context =
        context_of(device(), lab_spec("bitonic", {{"variant", variant}, {"block", "4"}},
                                      "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16"));
    std::vector<int> strides;
    int swaps = 0;
    const NetworkQuery::Answer network = NetworkQuery{{}, 1, 99}.answer(context);
    for (const NetworkColumn& column : network.columns) {
      if (column.comparators.empty()) continue;
      EXPECT_EQ(column.comparators.size(), 8U) << variant;
      strides.push_back(column.stride);
      swaps += static_cast<int>(std::ranges::count_if(column.comparators, &Comparator::swapped));
    }
    EXPECT_EQ(strides, (std::vector{1, 2, 1, 4, 2, 1, 8, 4, 2, 1})) << variant;
    EXPECT_EQ(swaps > 0, variant == std::string("textbook")) << variant;
  }
}

TEST_P(Networks, PointToTheLargerKeyAndShowRisingAndFallingRuns) {
  QueryContext context =
      context_of(device(), lab_spec("bitonic", {{"variant", "textbook"}}, "2,1,3,4"));
  const NetworkQuery::Answer network = NetworkQuery{{}, 1, 3}.answer(context);
  const std::vector<Comparator>& first = network.columns.at(1).comparators;
  EXPECT_EQ(std::tuple(first.at(0).direction, first.at(1).direction), std::tuple(1, -1));
  const std::vector<NetworkGroup> groups = groups_of(context.run_info(), network);
  ASSERT_EQ(groups.size(), 2U);
  const std::vector<SortedRun> runs =
      sorted_runs(network, groups[0], element_type<float>.fields[0]);
  ASSERT_EQ(runs.size(), 2U);
  EXPECT_TRUE(runs[0].rising && !runs[1].rising && runs[1].first_row == 2);
}

TEST_P(Networks, SampleTheStridesOfALargeSort) {
  QueryContext context =
      context_of(device(), lab_spec("bitonic", {{"size", "16384"}, {"block", "256"}}));
  const int steps = context.timeline().steps();
  const NetworkQuery::Answer network = NetworkQuery{{}, steps - 13, steps}.answer(context);
  ASSERT_TRUE(network.sampled && network.columns.at(1).mirrored);
  for (int index = 1; index <= 14; ++index)
    EXPECT_EQ(network.columns.at(index).stride, 16384 >> index);
}

TEST(Networks, SeparateTheMergesWithinOneLaunch) {
  QueryContext context =
      context_of(the_cpu(), lab_spec("bitonic", {{"variant", "shared"}, {"size", "8"}}));
  std::vector<std::string> titles;
  for (const NetworkGroup& group :
       groups_of(context.run_info(), NetworkQuery{{}, 1, 99}.answer(context)))
    titles.push_back(group.title);
  EXPECT_EQ(titles, (std::vector<std::string>{"Merge into runs of 2", "Merge into runs of 4",
                                              "Merge into runs of 8"}));
}

TEST(Networks, ShowEveryComparisonOfAKernelThatLacksItsBarrier) {
  Spec spec = lab_spec("bitonic", {});
  spec.set_fault(&spec.source->require_fault("missing-barrier"));
  spec.given.set("size", "8");
  QueryContext context = context_of(the_cpu(), spec);
  EXPECT_EQ((NetworkQuery{{}, 1, 9}.answer(context).columns.back().comparators.size()), 24U);
}

TEST(LookBack, PassesOverTotalsUpToThePrefixOnTheCpu) {
  for (const auto& [resident, longest] : {std::pair("8", 3U), {"1", 1U}}) {
    QueryContext context = context_of(
        the_cpu(),
        lab_spec("scan", {{"variant", "lookback"}, {"size", "600"}, {"resident", resident}}));
    context.step = context.timeline().steps() - 1;
    const LookBackQuery::Answer looks =
        LookBackQuery{{"state", "totals", "prefixes"}}.answer(context);
    ASSERT_EQ(looks.size(), 19U);
    std::size_t most = 0;
    for (const LookBackQuery::Look& look : looks) {
      most = std::max(most, look.reads.size());
      for (int back = 0; back < std::ssize(look.reads); ++back) {
        const bool last = back + 1 == std::ssize(look.reads);
        EXPECT_EQ(look.reads[back].index, look.column - 1 - back);
        EXPECT_EQ(context.run_info().buffer(look.reads[back].buffer).name,
                  last ? "prefixes" : "totals");
      }
    }
    EXPECT_EQ(most, longest);
    EXPECT_FALSE(context.analysis.check_result());
  }
}

TEST(Flow, TheDownSweepAddsEvenWhereATermIsZero) {
  QueryContext context = context_of(the_cpu(), lab_spec("scan", {}, "3,1,4,1,5,9,2,6"));
  const Phase& down = *std::ranges::find(context.run_info().phases, "Down-sweep", &Phase::title);
  const FlowQuery::Answer flow = FlowQuery{{}, 0, 99}.answer(context);
  const FlowRow& first = *std::ranges::find_if(
      flow.rows, [&](const FlowRow& row) { return row.step == down.first && !row.is_echo; });
  EXPECT_EQ(std::ranges::count_if(first.wires, &Wire::added), 2);
  EXPECT_EQ(std::ranges::count_if(first.wires,
                                  [](const Wire& wire) { return wire.copied && !wire.carried; }),
            1);

  QueryContext sort = context_of(the_cpu(), lab_spec("bitonic", {}, "0,5,0,3"));
  for (const FlowRow& row : FlowQuery{{}, 0, 99}.answer(sort).rows)
    EXPECT_EQ(std::ranges::count_if(row.wires, &Wire::added), 0);
}

TEST(Flow, AnExportHasEveryRowOfASmallRun) {
  const std::string svg = svg_of(lab_spec("compact", {}), "flow", 3);
  EXPECT_PRED2(mentions, svg, ">input<");
  EXPECT_PRED2(mentions, svg, ">output<");
}

TEST(Cells, AreAllLabelledOrNone) {
  std::string narrow = "7";
  for (int cell = 1; cell < 50; ++cell) narrow += ",7";
  EXPECT_PRED2(mentions, svg_of(lab_spec("bitonic", {}, narrow + ",7"), "array", 0), ">7<");
  EXPECT_FALSE(mentions(svg_of(lab_spec("bitonic", {}, narrow + ",1234"), "array", 0), ">7<"));
}

TEST(Cells, HaveBarsThatStartAtZero) {
  QueryContext context = context_of(the_cpu(), lab_spec("bitonic", {}, "98,99,100"));
  EXPECT_EQ((ArrayQuery{.most_cells = 10}.answer(context).axis), (Interval{0, 100}));
}

TEST(Cells, AroundAPointStayWithinTheBuffer) {
  QueryContext context = context_of(the_cpu(), lab_spec("bitonic", {{"size", "100"}}));
  for (const auto& [share, first] : {std::pair(0.0, 0), {0.5, 45}, {0.99, 90}}) {
    const Cells cells = ArrayQuery{.zoom = {share, 0}, .most_cells = 10}.answer(context).cells;
    EXPECT_EQ(std::pair(cells.first, cells.end()), std::pair(first, first + 10));
  }
}

TEST(Cells, MarkNanAndInfinityInTheirOwnColours) {
  const std::string plain = svg_of(lab_spec("bitonic", {}, "1,2,3,4"), "array", 0);
  const std::string odd = svg_of(lab_spec("bitonic", {}, "1,nan,inf,-inf"), "array", 0);
  for (const double number : {NAN, INFINITY, -INFINITY}) {
    EXPECT_TRUE(mentions(odd, css_colour(not_finite_colour(number)))) << number;
    EXPECT_FALSE(mentions(plain, css_colour(not_finite_colour(number)))) << number;
  }
}

TEST(FollowingTheSize, ChangesOnlyWhatIsNotSetAndIsWrittenOutAsACommand) {
  Spec six = lab_spec("kdtree", {{"size", "6"}});
  EXPECT_EQ(context_of(the_cpu(), six).run_info().settings.text("leaf"), "128");
  six.follow_size = true;
  const QueryContext followed = context_of(the_cpu(), six);
  EXPECT_GT(
      followed.timeline().length(followed.timeline().steps(), followed.timeline().find("nodes")),
      1);
  EXPECT_PRED2(mentions, as_command(view_arguments_of({.spec = six}, followed.run_info(), 0)),
               "--set leaf=2");
  six.given.set("leaf", "5");
  EXPECT_EQ(context_of(the_cpu(), six).run_info().settings.text("leaf"), "5");

  for (const Lab& lab : all_labs())
    EXPECT_TRUE(check_config({.lab = &lab, .follow_size = true}, SIZE_MAX) == lab.resolve({}))
        << lab.name;
  EXPECT_EQ(
      check_config({.lab = &find_lab("bitonic"), .given = {{"size", "2^28"}}, .follow_size = true},
                   SIZE_MAX)
          .text("block"),
      "256");
}

TEST(TheLastCaption, SumsUpTheResultUnlessTheCodeIsBroken) {
  const auto last_caption = [](const Spec& spec) {
    const QueryContext context = context_of(the_cpu(), spec);
    return context.run_info().describe(context.timeline().steps(), nullptr).caption;
  };
  EXPECT_PRED2(mentions, last_caption(lab_spec("bitonic", {}, "3,1,2")), "sorted, from 1 to 3");
  EXPECT_PRED2(mentions, last_caption(lab_spec("reduce", {}, "3,1,2")), "sum of 3 terms is 6");
  EXPECT_PRED2(mentions, last_caption(lab_spec("compact", {}, "3,0,2")), "2 of 3 are kept");
  EXPECT_PRED2(mentions, last_caption(lab_spec("kdtree", {{"size", "64"}})),
               "did not split: it has 64 points, and a leaf may hold 128");
  Spec broken = lab_spec("bitonic", {});
  broken.set_fault(broken.source->faults().front());
  EXPECT_FALSE(mentions(last_caption(broken), "sorted"));
}

}  // namespace
}  // namespace warpwalk
