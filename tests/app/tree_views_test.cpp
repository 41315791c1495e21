// The views of trees and grids: what their queries find in a run, and what their pictures say.
#include <numeric>

#include "app/sources/recordings/recording.hpp"
#include "app/views/offscreen.hpp"
#include "app/worker/queries/events.hpp"
#include "app/worker/queries/space.hpp"
#include "app/worker/queries/split.hpp"
#include "gpu/raster/node_histogram.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(TreeViews);

constexpr const char* six_points = "80,9;10,1;99,5;37,3;20,7;90,2";

State tree_state(const std::string& lab, Settings given, std::optional<std::string> values = {}) {
  return {.spec = {&open_source(lab), std::move(given), {.values = std::move(values)}}};
}

/// A run on the screen, which can be asked about any step.
class ShownRun {
 public:
  ShownRun(Device& device, State shown)
      : state(std::move(shown)),
        screen_(device, {1000, 600}, "auto", false),
        run(screen_.open(state)) {}

  /// The first step after `after` whose stage has this name.
  int step_of(std::string_view stage, int after = 0) const {
    for (const Stage& one : run.timeline->stages) {
      if (one.name == stage && one.first_step > after) return one.last_step();
    }
    throw Error(fmt::format("No stage is called {}.", stage));
  }

  template <class Query>
  typename Query::Answer ask(int step, const Query& query) {
    constexpr int own_slot = 1;
    typename Query::Answer answer;
    state.playback.go_to(step);
    screen_.draw(state, 0, [&](Frame& frame) {
      if (const auto reply = frame.session.ask_exactly(query, own_slot)) answer = *reply;
    });
    return answer;
  }

  std::string svg(int step) {
    state.playback.go_to(step);
    return screen_.svg(state);
  }

  std::vector<Colour> pixels(int step) {
    state.playback.go_to(step);
    screen_.draw(state);
    return screen_.image().pixels;
  }

  State state;

 private:
  Offscreen screen_;

 public:
  const RunInfo& run;
};

std::vector<float> coordinates_in(const SplitQuery::Answer& split) {
  std::vector<float> along;
  for (const SplitQuery::Entry& entry : split.entries) along.push_back(entry.along);
  return along;
}

TEST_P(TreeViews, PointsDropSortAndAreCutAtTheMedian) {
  ShownRun shown(device(), tree_state("kdtree", {{"leaf", "3"}}, six_points));
  const auto dropped = shown.ask(shown.step_of("choose"), SplitQuery());
  EXPECT_TRUE(dropped.chooses_axis);
  EXPECT_EQ(coordinates_in(dropped), (std::vector<float>{80, 10, 99, 37, 20, 90}));

  const auto sorted = shown.ask(shown.step_of("sort_pairs"), SplitQuery());
  ASSERT_EQ(coordinates_in(sorted), (std::vector<float>{10, 20, 37, 80, 90, 99}));
  EXPECT_EQ(sorted.entries[1].earlier_place, 4);
  EXPECT_FALSE(sorted.middle);
  EXPECT_FALSE(mentions(shown.svg(shown.step_of("sort_pairs")), "≤"));

  EXPECT_EQ(shown.ask(shown.step_of("split"), SplitQuery()).middle, 3);
  for (const char* view : {"split", "tree"}) {
    shown.state.views = ViewSet{view};
    const std::string svg = shown.svg(shown.step_of("split"));
    EXPECT_TRUE(mentions(svg, "x ≤ 37")) << view;
    EXPECT_TRUE(mentions(svg, ">F<")) << view;
  }
}

TEST_P(TreeViews, AMidpointPartitionKeepsTheOrderOfEachSide) {
  ShownRun shown(device(),
                 tree_state("kdtree", {{"variant", "midpoint"}, {"leaf", "3"}}, six_points));
  EXPECT_EQ(coordinates_in(shown.ask(shown.step_of("partition"), SplitQuery())),
            (std::vector<float>{10, 37, 20, 80, 99, 90}));
}

TEST_P(TreeViews, TheHistogramCountsEveryPointOnItsSideOfThePlane) {
  ShownRun shown(device(), tree_state("kdtree", {{"size", "40001"}, {"depth", "1"}}));
  const auto split = shown.ask(shown.step_of("split"), SplitQuery());
  ASSERT_EQ(std::ssize(split.histogram), 2 * node_histogram_bins);
  const std::span left = std::span(split.histogram).first(node_histogram_bins);
  const std::span right = std::span(split.histogram).last(node_histogram_bins);
  EXPECT_EQ(std::reduce(left.begin(), left.end()), 20001U);
  EXPECT_EQ(std::reduce(right.begin(), right.end()), 20000U);
  const auto first_right = std::ranges::find_if(right, [](unsigned count) { return count > 0; });
  EXPECT_EQ(std::reduce(left.begin() + (first_right - right.begin()) + 1, left.end()), 0U);
}

TEST_P(TreeViews, TheFocusFollowsASelectedPointDownTheLevels) {
  ShownRun shown(device(), tree_state("kdtree", {{"leaf", "1"}}, six_points));
  const FocusQuery rightmost{NamedCell{"points", 2}};
  const int first_cut = shown.step_of("split");
  EXPECT_EQ(shown.ask(first_cut, rightmost).value().node.id, 0);
  EXPECT_EQ(shown.ask(shown.step_of("split", first_cut), rightmost).value().node.id, 2);
  EXPECT_EQ(shown.ask(shown.step_of("split", first_cut), FocusQuery()).value().node.id, 1);
}

TEST_P(TreeViews, ByLevelGoesFromCutToCut) {
  ShownRun shown(device(), tree_state("kdtree", {{"leaf", "1"}}, six_points));
  const int first_cut = shown.step_of("split");
  Playback playback;
  playback.by_level = true;
  playback.move(1, shown.run);
  EXPECT_EQ(playback.wanted(), first_cut);
  playback.play();
  playback.advance(0, first_cut, shown.run);
  playback.advance(10, first_cut, shown.run);
  EXPECT_EQ(playback.wanted(), shown.step_of("split", first_cut));
  playback.move(-1, shown.run);
  EXPECT_EQ(playback.wanted(), first_cut);
}

TEST_P(TreeViews, EventsAreSortedAndTheirCountsAndSidesMatchTheIntervals) {
  ShownRun shown(device(), tree_state("sah", {{"size", "24"}, {"leaf", "2"}}));
  const auto position = &EventsQuery::Event::position;
  const auto made = shown.ask(shown.step_of("make_events"), EventsQuery());
  EXPECT_EQ(made.events.size(), 48U);
  EXPECT_FALSE(std::ranges::is_sorted(made.events, {}, position));

  const auto priced = shown.ask(shown.step_of("price"), EventsQuery());
  EXPECT_TRUE(std::ranges::is_sorted(priced.events, {}, position));
  ASSERT_EQ(priced.candidates.size(), 48U);
  EXPECT_EQ(priced.candidates.front().right, 24);
  EXPECT_EQ(priced.candidates.back().left, 24);

  const auto clipped = shown.ask(shown.step_of("clip"), EventsQuery());
  const float plane = clipped.node.value().node.split;
  std::array<int, 2> counts{};
  for (const EventsQuery::Extent& extent : clipped.extents) {
    const auto& [left, right] = extent.copies;
    EXPECT_EQ(left && right, extent.along.low < plane && plane < extent.along.high);
    EXPECT_TRUE((!left || left->second.high <= plane) && (!right || right->second.low >= plane));
    counts = {counts[0] + (left ? 1 : 0), counts[1] + (right ? 1 : 0)};
  }
  EXPECT_GT(counts[0] + counts[1], 24);
  EXPECT_EQ(clipped.children.value().counts, counts);
}

TEST_P(TreeViews, ARecordingShowsTheSameIntervalsAsItsRun) {
  const Scratch scratch;
  write_recording(*run_lab(device(), "sah", {{"size", "20"}}), scratch.path("a.wwk"));
  const auto intervals_of = [&](State state) {
    ShownRun shown(device(), std::move(state));
    std::vector<Interval> intervals;
    for (const EventsQuery::Extent& extent :
         shown.ask(shown.step_of("clip"), EventsQuery()).extents)
      intervals.push_back(extent.along);
    return intervals;
  };
  const std::vector<Interval> live = intervals_of(tree_state("sah", {{"size", "20"}}));
  EXPECT_EQ(live.size(), 20U);
  EXPECT_TRUE(intervals_of(tree_state(scratch.path("a.wwk"), {})) == live);
}

TEST_P(TreeViews, EachStepOfALevelLooksDifferent) {
  for (const auto& [lab, steps] : {std::pair("kdtree", 10), {"sah", 17}, {"grid", 8}}) {
    ShownRun shown(device(), tree_state(lab, {{"size", "200"}}));
    std::vector<Colour> before = shown.pixels(0);
    for (int step = 1; step <= std::min(steps, shown.run.steps()); ++step) {
      const std::vector<Colour> now = shown.pixels(step);
      EXPECT_TRUE(now != std::exchange(before, now)) << lab << " " << step;
    }
  }
}

TEST_P(TreeViews, FitLeavesOutAFarPoint) {
  std::string values = "5000,3";
  for (int point = 0; point < 200; ++point) values += fmt::format(";{},{}", point % 20, point / 20);
  ShownRun shown(device(), tree_state("kdtree", {}, values));
  const auto space = shown.ask(0, SpaceQuery{.width = 400, .height = 200});
  EXPECT_TRUE(space.cropped);
  EXPECT_GT(space.projection.project({19, 0, 0}).x - space.projection.project({0, 0, 0}).x, 250);
}

TEST_P(TreeViews, ASpacePictureIsKeptOnlyWhileNothingInItChanges) {
  const SpaceQuery query{.spread = 0.5F, .width = 120, .height = 90};
  const auto pixels_of = [](const Picture& picture) {
    return picture.pixels.download<Colour>(picture.pixels.bytes() / sizeof(Colour));
  };
  for (const auto& [lab, given] :
       {std::pair("kdtree", Settings{{"size", "300"}, {"query", "0,0,0"}}),
        {"grid", {{"size", "300"}}},
        {"sah", {{"size", "100"}, {"depth", "3"}}}}) {
    SCOPED_TRACE(lab);
    Progress progress;
    const Spec spec = tree_state(lab, given).spec;
    QueryContext stepping(spec, start_run(spec, device(), progress));
    QueryContext afresh(spec, start_run(spec, device(), progress));
    std::shared_ptr<const Picture> last;
    int kept = 0;
    for (int step = 0; step <= stepping.timeline().steps(); ++step) {
      stepping.go_to(step);
      afresh.go_to(step);
      const std::shared_ptr<const Picture> picture = query.answer(stepping).picture;
      kept += std::exchange(last, picture) == picture ? 1 : 0;
      ASSERT_TRUE(pixels_of(*picture) == pixels_of(*query.answer(afresh).picture)) << step;
    }
    EXPECT_GT(kept, 0);
  }
}

TEST_P(TreeViews, AGridNumbersItsCellsAndMarksWhatIsDropped) {
  ShownRun shown(device(), tree_state("grid", {{"cell", "1"}, {"box", "0,0,0,4,4,1"}},
                                      "0.5,0.5;3.5,3.5;0.6,0.2"));
  shown.state.views = ViewSet{"space"};
  EXPECT_TRUE(mentions(shown.svg(0), ">15<"));
  EXPECT_TRUE(mentions(shown.svg(shown.step_of("find_ranges")), ">0:2<"));
  const auto space = shown.ask(shown.run.steps(), SpaceQuery());
  ASSERT_EQ(space.items.size(), 3U);
  for (const SpaceQuery::Item& item : space.items) EXPECT_EQ(item.dropped, item.index == 1);
}

}  // namespace
}  // namespace warpwalk
