// The state, the worker behind it, and what the views ask of that.
#include "app/state/commands.hpp"
#include "app/state/session.hpp"
#include "app/state/sweep.hpp"
#include "app/worker/queries/flow.hpp"
#include "app/worker/queries/selection.hpp"
#include "app/worker/queries/space.hpp"
#include "app/worker/queries/table.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

class Showing : public testing::Test {
 protected:
  void open(const char* lab, Settings given, std::optional<std::string> values, int step) {
    state.spec = {&open_source(lab), std::move(given), {.values = std::move(values)}};
    state.playback.go_to(step);
  }

  /// Runs frames that ask `query` until the worker has nothing left to do.
  template <class Query>
  const typename Query::Answer& answer(const Query& query) {
    do {
      session.ask(query);
      session.end_frame(state);
      session.wait();
    } while (session.begin_frame(state));
    return *session.latest<Query>();
  }

  std::string keys() {
    std::string text;
    for (const Value& value : answer(RowsQuery{"keys", 0, 9}).now.values)
      text += value.text(element_type<float>) + " ";
    return text;
  }

  State state;
  Session session{*device_of(Backend::cpu), [] {}};
};

TEST_F(Showing, ARunFollowsAnEditAtTheSameStep) {
  open("bitonic", {}, "4,3,2,1", 1);
  EXPECT_EQ(keys(), "3 4 1 2 ");
  state.spec.edit({{0, 1}, 0, 9});
  EXPECT_EQ(keys(), "4 9 1 2 ");
  EXPECT_EQ(session.step(), 1);
}

TEST_F(Showing, WhatWasShownStaysWhenAFileCannotBeRead) {
  open("bitonic", {}, "2,1", Playback::end);
  EXPECT_EQ(keys(), "1 2 ");
  state.open_file("absent.ply");
  EXPECT_EQ(keys(), "1 2 ");
  ASSERT_TRUE(state.notice && state.notice->is_error);
  EXPECT_PRED2(mentions, state.notice->text, "absent.ply");
  state.switch_to(open_source("kdtree"));
  EXPECT_TRUE(state.spec.input.is_generated());
}

TEST_F(Showing, AStepChosenWhileAChangeFailsIsTaken) {
  open("bitonic", {}, "2,1", 0);
  EXPECT_EQ(keys(), "2 1 ");
  state.spec.input.values = "two,one";
  state.playback.go_to(Playback::end);
  EXPECT_EQ(keys(), "1 2 ");
  EXPECT_TRUE(state.notice && state.notice->is_error);
}

TEST_F(Showing, CancellingGoesBackToWhatWasShown) {
  open("bitonic", {{"size", "4"}}, {}, 0);
  const std::string before = keys();
  state.spec.change("size", "16M");
  session.end_frame(state);
  session.cancel(state);
  EXPECT_EQ(keys(), before);
}

TEST_F(Showing, TheFlowOfASortIsItsNetwork) {
  open("bitonic", {}, "4,3,2,1", 0);
  const FlowQuery::Answer& flow = answer(FlowQuery{{}, 0, 9});
  ASSERT_EQ(flow.rows.size(), 4U);
  EXPECT_EQ(flow.rows[1].wires.size(), 4U);
  for (const Wire& wire : flow.rows[1].wires) EXPECT_EQ(wire.from.index, wire.to ^ 1);
  for (const Wire& wire : flow.rows[2].wires) EXPECT_EQ(wire.from.index, 3 - wire.to);
  EXPECT_EQ(flow.rows[2].wires.size(), 4U);
}

TEST_F(Showing, EachBlocksSumSitsUnderItsBlock) {
  open("compact", {{"block", "2"}}, {}, 0);
  const FlowQuery::Answer& flow = answer(FlowQuery{{}, 0, 99});
  const int sums = session.run_info()->timeline->find("sums");
  const auto row =
      std::ranges::find(flow.rows, sums, [](const FlowRow& each) { return each.cells.buffer; });
  ASSERT_NE(row, flow.rows.end());
  EXPECT_EQ(std::pair(row->pitch, row->length), std::pair(4.0, 4));
  EXPECT_EQ(row->wires.size(), 4U);
  for (const Wire& wire : row->wires) EXPECT_EQ(wire.from.index, 4 * wire.to + 3);
}

TEST_F(Showing, ValuesAreAnimatedFromTheirOldCells) {
  open("bitonic", {}, "2,1,3,4", 1);
  const ActivityQuery::Answer& forwards = answer(ActivityQuery{"keys", {}, 1});
  EXPECT_EQ(forwards.motions.size(), 2U);
  EXPECT_EQ(forwards.motions.at(0).from, 1);
  state.playback.go_to(0);
  EXPECT_EQ(answer(ActivityQuery{"keys", {}, -1}).motions.at(1).from, 0);
}

TEST_F(Showing, APointItsPlaceAndItsLeafAreOneSelection) {
  open("kdtree", {{"leaf", "1"}}, "3,0,0; 2,1,0; 1,3,1; 0,2,1", Playback::end);
  const LinkQuery::Answer point = answer(LinkQuery{{"points", 2}});
  EXPECT_EQ(point.place, 1);
  ASSERT_EQ(point.path.size(), 3U);
  EXPECT_EQ(answer(LinkQuery{{"order", 1}}).item, 2);
  EXPECT_EQ(answer(LinkQuery{{"nodes", point.path.back().id}}).path.back().cell,
            point.path.back().cell);
}

TEST_F(Showing, APointIsPickedWhereItIsDrawn) {
  open("kdtree", {{"leaf", "1"}}, "3,0,0; 2,1,0; 1,3,1; 0,2,1", Playback::end);
  const SpaceQuery space{.width = 300, .height = 200};
  const Vector3 pixel = answer(space).projection.project({1, 3, 1});
  session.perform([&](QueryContext& context) {
    return [picked = space.pick(context, {pixel.x + 2, pixel.y})](State& later) {
      later.select(picked);
    };
  });
  answer(space);
  EXPECT_EQ(state.selection, (NamedCell{"points", 2}));
}

TEST_F(Showing, SearchingSelectsAndCopyingGivesText) {
  static std::string clipboard;
  open("bitonic", {}, "5,nan,7,5", 0);
  session.perform(seek_cell("keys", 0, Sought::value, 5, 1));
  session.perform(
      copy_cells("keys", 1, 2, Notation::decimal, [](const char* text) { clipboard = text; }));
  keys();
  EXPECT_EQ(state.selection, (NamedCell{"keys", 3}));
  EXPECT_EQ(clipboard, "NaN\n7\n");
}

TEST(Playing, WaitsForEachStepAndStopsAtTheEnd) {
  Playback playback;
  playback.play();
  playback.advance(2, 0, 2);
  playback.advance(2, 0, 2);
  EXPECT_EQ(playback.wanted(), 1);
  playback.advance(0, 1, 2);
  EXPECT_EQ(playback.blend(), 0);
  playback.advance(2, 1, 2);
  playback.advance(0, 2, 2);
  playback.advance(2, 2, 2);
  EXPECT_FALSE(playback.playing());
  EXPECT_EQ(playback.rest(), INFINITY);
}

TEST(Zooming, KeepsTheAnchorAndStaysInside) {
  Zoom zoom;
  zoom.scale(0.25, 0.5, 1024);
  EXPECT_EQ(zoom, (Zoom{0.375, 0.25}));
  zoom.pan(100);
  EXPECT_EQ(zoom.end(), 1);
  zoom.scale(1e-9, 0, 1024);
  EXPECT_EQ(zoom.width * 1024, 4);
}

TEST(Sweeps, WithNoGpuCountWorkAndDepthAndGiveNoTimes) {
  State state{.spec = {&open_source("reduce")}};
  Session session(*device_of(Backend::cpu), [] {});
  Sweep sweep(benchmark_of(find_lab("reduce")), Backend::cpu, 0);
  while (sweep.advance(session) != nullptr && sweep.progress() < 0.3) {
    session.end_frame(state);
    session.wait();
    session.begin_frame(state);
  }
  EXPECT_EQ(sweep.series().size(), 4U);
  // One clear, and for each of 64 terms a read and an atomic, in two launches.
  EXPECT_PRED2(mentions, sweep.csv(), "reduce,atomic,64,129,2,false\n");
  EXPECT_FALSE(mentions(sweep.csv(), "ms"));
}

TEST(State, ResizesALabWhileAnotherRunIsStillShown) {
  State state{.spec = {&open_source("scan")}};
  state.scale_size(2, std::nullopt);
  EXPECT_EQ(state.spec.given.text("size"), "32");
}

}  // namespace
}  // namespace warpwalk
