// The pipeline view: what its queries find in a run, and what its pixels mean.
#include <numeric>

#include "app/views/offscreen.hpp"
#include "app/views/registry.hpp"
#include "app/worker/queries/pipeline.hpp"
#include "app/worker/queries/pipeline_block.hpp"
#include "tests/support/command.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Pipeline);

/// A run at its last step.
struct PipelineRun {
  PipelineRun(Device& device, const Spec& spec) : context(spec, start_run(spec, device, progress)) {
    context.go_to(context.timeline().steps());
  }
  PipelineRun(Device& device, const std::string& lab, Settings given)
      : PipelineRun(device, Spec{&open_source(lab), std::move(given)}) {}

  PipelineQuery::Answer rows() {
    return PipelineQuery{
        .cache = cache, .width = 800, .height = 400, .most_rows = 12, .lens_cells = 12}
        .answer(context);
  }
  std::vector<std::string> names() {
    std::vector<std::string> all;
    for (const PipelineRow& row : rows().rows)
      all.push_back(context.run_info().buffer(row.buffer).name);
    return all;
  }
  std::vector<int> ints(std::string_view buffer) {
    return values_of<int>(context.source(), buffer);
  }
  void go_to(std::string_view label) {
    const std::vector<std::string>& labels = context.run_info().labels;
    context.go_to(static_cast<int>(std::ranges::find(labels, label) - labels.begin()));
  }

  Progress progress;
  QueryContext context;
  std::shared_ptr<RowPictureCache> cache = std::make_shared<RowPictureCache>();
};

const Settings large_compaction = {
    {"size", "20000"}, {"block", "256"}, {"distribution", "clustered"}};

void expect_ribbons_follow_offsets(const Moves& moves, const std::vector<int>& offsets, int kept) {
  ASSERT_GT(moves.ribbons.size(), 10U);
  int covered = 0;
  for (const Ribbon& ribbon : moves.ribbons) {
    EXPECT_EQ(ribbon.to.begin, covered);
    EXPECT_EQ(ribbon.to.begin, offsets[ribbon.from.begin]);
    covered = ribbon.to.end;
  }
  EXPECT_EQ(covered, kept);
}

TEST_P(Pipeline, ACompactionHasItsBuffersInOrderAndRibbonsThatFollowItsOffsets) {
  PipelineRun run(device(), "compact", large_compaction);
  EXPECT_EQ(run.names(),
            (std::vector<std::string>{"input", "flags", "offsets", "sums", "starts", "output"}));
  const PipelineQuery::Answer pipeline = run.rows();
  EXPECT_EQ(pipeline.rows[1].style, PipelineRow::Style::share);
  EXPECT_EQ(pipeline.rows[3].pitch, 512);
  const Moves moves = MovesQuery{{}, pipeline.lens}.answer(run.context);
  const std::vector<int> offsets = run.ints("offsets");
  const std::vector<int> input = run.ints("input");
  expect_ribbons_follow_offsets(moves, offsets, pipeline.rows.back().length);
  ASSERT_FALSE(moves.in_lens.empty());
  for (const CellMove& move : moves.in_lens) {
    EXPECT_EQ(move.to, offsets[move.from]);
    EXPECT_EQ(move.value.as<int>(), input[move.from]);
  }
}

TEST_P(Pipeline, ARecordingGetsItsRibbonsFromItsValues) {
  const Scratch scratch;
  const std::string path = scratch.path("a.wwk");
  ASSERT_EQ(call("run compact --set size=3000 --set block=256 --record", {path}).status, 0);
  PipelineRun run(device(), Spec{&open_source(path)});
  const Moves moves = MovesQuery().answer(run.context);
  EXPECT_EQ(moves.evidence, Moves::Evidence::values);
  expect_ribbons_follow_offsets(moves, run.ints("offsets"),
                                static_cast<int>(run.ints("output").size()));
}

TEST_P(Pipeline, ASplitsValuesGiveTheRibbonsThatItsTraceDoes) {
  const auto ribbons_of = [](const Moves& moves) {
    std::vector<std::array<int, 4>> all;
    for (const Ribbon& each : moves.ribbons)
      all.push_back({each.from.begin, each.from.end, each.to.begin, each.to.end});
    return all;
  };
  const Scratch scratch;
  const std::string path = scratch.path("a.wwk");
  ASSERT_EQ(call("run radix --set size=1000 --set block=256 --record", {path}).status, 0);
  PipelineRun traced(device(), "radix", {{"size", "1000"}, {"block", "256"}});
  PipelineRun recorded(device(), Spec{&open_source(path)});
  std::set<int> last_flags;
  for (const Phase& pass : traced.context.run_info().phases) {
    traced.context.go_to(pass.last);
    recorded.context.go_to(pass.last);
    const Moves right = MovesQuery().answer(traced.context);
    if (right.ribbons.empty()) continue;
    const Moves moves = MovesQuery().answer(recorded.context);
    EXPECT_EQ(moves.evidence, Moves::Evidence::values) << pass.title;
    EXPECT_EQ(ribbons_of(moves), ribbons_of(right)) << pass.title;
    last_flags.insert(values_of<int>(traced.context.source(), "is_zero", pass.last).back());
  }
  EXPECT_EQ(last_flags.size(), 2U) << "The last key must go to each side.";
}

TEST_P(Pipeline, AnAtomicCounterCrossesItsWiresAsItsThreadsDid) {
  PipelineRun run(device(), "compact", {{"variant", "atomic"}, {"size", "100"}});
  const std::vector<int> input = run.ints("input");
  const std::vector<int> output = run.ints("output");
  const Moves moves = MovesQuery().answer(run.context);
  ASSERT_EQ(moves.ribbons.size(), output.size());
  for (const Ribbon& wire : moves.ribbons) EXPECT_EQ(output[wire.to.begin], input[wire.from.begin]);
}

TEST_P(Pipeline, ARadixPassSendsEachGroupToTwoPlaces) {
  PipelineRun run(device(), "radix", {{"size", "1024"}, {"block", "256"}});
  EXPECT_EQ(run.names(), (std::vector<std::string>{"old_keys", "is_zero", "zeros", "keys"}));
  const Moves moves = MovesQuery().answer(run.context);
  EXPECT_EQ(std::ssize(moves.ribbons), 2 * 1024 / moves.group);
  // Before the swap, the keys that the pass reads still have their own name.
  run.context.go_to(run.context.step - 1);
  EXPECT_EQ(run.names().front(), "keys");
  EXPECT_EQ(run.rows().rows.back().picture, nullptr);
}

TEST_P(Pipeline, TheGridsBoundsPointIntoItsOrder) {
  PipelineRun run(device(), "grid", {{"size", "2000"}});
  const std::vector<Stage>& stages = run.context.timeline().stages;
  run.context.go_to(std::ranges::find(stages, "find_ranges", &Stage::name)->last_step());
  EXPECT_EQ(run.names().back(), "order");
  const Moves ranges = run.rows().ranges;
  ASSERT_FALSE(ranges.in_lens.empty());
  EXPECT_EQ(ranges.ribbons.back().to.end, 2000);
  for (const CellMove& range : ranges.in_lens) {
    EXPECT_EQ(range.to, run.ints("cell_begin")[range.from]);
    EXPECT_EQ(range.to + range.count, run.ints("cell_end")[range.from]);
  }
}

TEST_P(Pipeline, AChosenBlockShowsItsSweepAndThatItAdds) {
  PipelineRun run(device(), "compact", large_compaction);
  run.go_to("up 8");
  const auto block = BlockRoundsQuery{19, 0.5}.answer(run.context);
  EXPECT_EQ(block.working, 512 / 16);
  EXPECT_EQ(block.rounds[4].size(), 2U * 512 / 16);
  const BlockRoundsQuery::Work::Result& result = block.nearest.at(0).results.at(0);
  const std::vector<int> flags = run.ints("flags");
  const auto end = flags.begin() + result.written.cell.index + 1;
  EXPECT_EQ(result.written.cell.index / 512, 19);
  EXPECT_EQ(result.written.value.as<int>(), std::accumulate(end - 16, end, 0));
  EXPECT_TRUE(result.adds);
}

TEST_P(Pipeline, OnlyTheBuffersThatAStepChangesAreReadAgain) {
  PipelineRun run(device(), "compact", large_compaction);
  run.go_to("add back");
  const PipelineQuery::Answer after = run.rows();
  run.context.go_to(run.context.step - 1);
  const PipelineQuery::Answer before = run.rows();
  EXPECT_EQ(before.rows[0].picture, after.rows[0].picture);
  EXPECT_EQ(before.rows[1].picture, after.rows[1].picture);
  EXPECT_NE(before.rows[2].picture->slices, after.rows[2].picture->slices);
}

TEST_P(Pipeline, ClusteredValuesAndTheirPicturesAreThoseOfTheCpu) {
  PipelineRun run(device(), "compact", large_compaction);
  PipelineRun on_cpu(*device_of(Backend::cpu), "compact", large_compaction);
  const std::vector<int> input = run.ints("input");
  EXPECT_EQ(input, on_cpu.ints("input"));
  EXPECT_GT(std::count(input.begin() + 7900, input.begin() + 8100, 0), 180);
  EXPECT_LT(std::count(input.begin() + 9900, input.begin() + 10100, 0), 80);
  const PipelineQuery::Answer ours = run.rows();
  const PipelineQuery::Answer theirs = on_cpu.rows();
  for (std::size_t row = 0; row < ours.rows.size(); ++row)
    EXPECT_EQ(ours.rows[row].picture->slices, theirs.rows[row].picture->slices);
  EXPECT_EQ(ours.rows[0].picture->density->download(), theirs.rows[0].picture->density->download());
}

TEST_P(Pipeline, ASwappedRowKeepsItsPicture) {
  PipelineRun run(device(), "radix", {{"size", "3000"}});
  run.context.go_to(run.context.timeline().steps() - 1);
  const PipelineQuery::Answer before = run.rows();
  run.context.go_to(run.context.timeline().steps());
  const PipelineQuery::Answer after = run.rows();
  EXPECT_NE(after.rows[after.source].buffer, before.rows[before.source].buffer);
  EXPECT_EQ(after.rows[after.source].picture, before.rows[before.source].picture);
  EXPECT_NE(after.rows.back().picture, before.rows.back().picture);
}

TEST_P(Pipeline, AProfileLeavesOutWhatIsNotFinite) {
  const Memory memory = Memory::holding(device(), std::vector<float>{1, NAN, 3, -INFINITY, 8, 2});
  const std::vector<Slice> slices =
      profile(device(), {memory.data(), 4, 6, Scalar::f32, true}, {0, 6, 2}).slices;
  EXPECT_EQ(slices[0], (Slice{2, {1, 3}, 0, 2, SliceTally::has_nan}));
  EXPECT_EQ(slices[1], (Slice{2, {2, 8}, 0, 5, SliceTally::has_negative_infinity}));
}

TEST_P(Pipeline, ItIsTheDefaultOfLargeRunsThatComputeNewBuffers) {
  const auto views = [](const char* lab, const char* size) {
    return default_views(run_lab(device(), lab, {{"size", size}})->run_info());
  };
  EXPECT_EQ(views("compact", "1000"), ViewSet{"pipeline"});
  EXPECT_EQ(views("scan", "1000"), ViewSet{"pipeline"});
  EXPECT_FALSE(views("compact", "16").contains("pipeline"));
  EXPECT_FALSE(views("bitonic", "1000").contains("pipeline"));
}

TEST_P(Pipeline, KeptPlotsGiveThePictureOfANewView) {
  const Spec spec{&open_source("compact"), large_compaction};
  const auto picture_after = [&](const std::vector<std::pair<int, Zoom>>& places) {
    Offscreen screen(device(), {900, 560}, "auto", false);
    State state{.spec = spec};
    state.playback.animates = false;
    const int steps = screen.open(state).steps();
    for (const auto& [back, zoom] : places) {
      state.playback.go_to(steps - back);
      state.zoom = zoom;
      screen.draw(state);
    }
    return screen.image().pixels;
  };
  const Zoom half{0.25, 0.5};
  // Within one cell of the blocks' rows, so that they keep their pictures and still move.
  const Zoom nearby{0.251, 0.5};
  EXPECT_TRUE(picture_after({{2, {}}, {1, {}}, {0, {}}}) == picture_after({{0, {}}}));
  EXPECT_TRUE(picture_after({{0, {}}, {1, half}, {1, nearby}}) == picture_after({{1, nearby}}));
  EXPECT_FALSE(picture_after({{1, half}}) == picture_after({{1, nearby}}));
}

TEST_P(Pipeline, EveryStepOfACompactionLooksDifferent) {
  Offscreen screen(device(), {900, 560}, "auto", false);
  State state{.spec = {&open_source("compact"), {{"size", "300"}, {"block", "32"}}}};
  const int steps = screen.open(state).steps();
  Image before;
  for (int step = 0; step <= steps; ++step) {
    state.playback.go_to(step);
    screen.draw(state);
    Image now = screen.image();
    int changed = 0;
    for (std::size_t at = 0; at < before.pixels.size(); ++at)
      changed += before.pixels[at] != now.pixels[at] ? 1 : 0;
    EXPECT_TRUE(step == 0 || changed > 1000) << "step " << step;
    before = std::move(now);
  }
}

}  // namespace
}  // namespace warpwalk
