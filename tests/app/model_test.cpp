// A source with the shape of a real program works through the same interface as a lab.
#include <numeric>

#include "app/views/offscreen.hpp"
#include "app/views/registry.hpp"
#include "gpu/analysis/provenance.hpp"
#include "gpu/analysis/requests.hpp"
#include "gpu/model/data_flow.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

/// Step 1 copies 10, 11, 12, 13 into the second half of `words`, a cell for each line. `bytes` is
/// another view of that half. `wide` has 16 doubles in a cell.
class ProgramRun final : public RunSource {
 public:
  enum Id : std::uint8_t { tags, words, bytes, wide };

  ProgramRun(Device& device, Progress& progress) : RunSource(device, progress) {
    CellType sixteen;
    sixteen.name = "Wide";
    sixteen.size = 128;
    for (int field = 0; field < 16; ++field)
      sixteen.fields.push_back({intern(fmt::format("f{}", field)), Scalar::f64, 8 * field});
    Timeline made{
        .buffers = {{"tags", element_type<int>, Role::tags},
                    {.name = "words", .type = element_type<int>, .placement = Placement{0, 0, 4}},
                    {.name = "bytes",
                     .type = element_type<unsigned char>,
                     .plain_bytes = true,
                     .placement = Placement{0, 16, 1}},
                    {"wide", sixteen}},
        .initial = {{1, 2}, {2, 8}, {3, 16}, {4, 1}}};
    made.stages.push_back({.kind = Stage::Kind::copy,
                           .name = "upload",
                           .uses = {{words, 4, true, 4}, {bytes, 16, true}},
                           .first_step = 1});
    made.set_content(1, words, {5, 8});
    made.set_content(1, bytes, {6, 16});
    made.choose_primary();
    run_info_->timeline = std::make_shared<Timeline>(made);
    run_info_->can.lines = true;
    run_info_->settings = {{"size", "8"}};
    run_info_->stored_costs.stages = {StageCost{1e-6}};
    run_info_->describer = [](const RunInfo&, int, const Trace*) {
      return StepText{"copy", "A copy.", "Copy"};
    };
    run_info_->name_steps();
    std::iota(doubles_.begin(), doubles_.end(), 0.5);
  }

  BufferView view(const Position& at, int buffer) override {
    const int copied = at.step == 0 ? 0 : at.line ? at.line->line : 4;
    for (int cell = 0; cell < 8; ++cell)
      ints_[cell] = cell >= 4 && cell < 4 + copied ? cell + 6 : cell;
    const void* data =
        buffer == wide ? static_cast<void*>(doubles_.data()) : &ints_[buffer == bytes ? 4 : 0];
    return {&run_info_->buffer(buffer), static_cast<const unsigned char*>(data),
            timeline().length(at.step, buffer)};
  }

 private:
  std::array<int, 8> ints_{};
  std::array<double, 16> doubles_{};
};

class ProgramSource final : public Source {
 public:
  const Setting& require_setting(std::string_view /*setting*/) const override {
    throw BadInput("none");
  }
  Settings resolve(const Settings& /*given*/) const override { return {}; }
  StartRun load(const Spec& /*spec*/, LoadedFiles& /*loaded*/, Device& device,
                Progress& progress) const override {
    return [&] { return std::make_unique<ProgramRun>(device, progress); };
  }
};

class TheModel : public testing::Test {
 protected:
  Progress progress;
  ProgramRun run{*device_of(Backend::cpu), progress};
  ProgramSource source;
};

struct LastWordsQuery {
  using Answer = std::vector<int>;
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  bool operator==(const LastWordsQuery&) const = default;
  static Answer answer(QueryContext& context) {
    Answer numbers;
    for (const Value& value : context.cells(ProgramRun::words, 4, 4).values)
      numbers.push_back(value.as<int>());
    return numbers;
  }
};

TEST_F(TheModel, HoldsAStructOfAnyWidth) {
  const Value cell = run.read(0, ProgramRun::wide, 0, 1).at(0);
  EXPECT_EQ(cell.number(run.run_info().buffer(ProgramRun::wide).type.fields.at(15)), 15.5);
}

TEST_F(TheModel, LinksTwoViewsOfOneAllocation) {
  EXPECT_TRUE(run.timeline().aliases(0, {ProgramRun::words, 3}).empty());
  EXPECT_TRUE((run.timeline().aliases(0, {ProgramRun::words, 5}) ==
               std::vector<CellId>{{ProgramRun::bytes, 4}}));
  EXPECT_TRUE((run.timeline().aliases(0, {ProgramRun::bytes, 11}) ==
               std::vector<CellId>{{ProgramRun::words, 6}}));
}

TEST_F(TheModel, KnowsWhichPartOfABufferACopyWrites) {
  Tracer tracer(run);
  const CellId untouched{ProgramRun::words, 3};
  EXPECT_TRUE(trace_back(tracer, 1, untouched, 10).inputs == std::vector{untouched});
  EXPECT_PRED2(mentions, trace_back(tracer, 1, {ProgramRun::words, 4}, 10).chain.gaps.at(0),
               "upload: a copy");
}

TEST_F(TheModel, IgnoresALineInAStepThatIsNoLaunch) {
  State state{.spec = {&source}};
  Session session(*device_of(Backend::cpu), [] {});
  const auto words_at = [&](const Position& position) {
    state.playback.go_to(position);
    do {
      session.ask(LastWordsQuery());
      session.end_frame(state);
      session.wait();
    } while (session.begin_frame(state));
    return *session.latest<LastWordsQuery>();
  };
  EXPECT_EQ(words_at({1, WarpLine{.line = 1}}), (std::vector{10, 11, 12, 13}));
  EXPECT_EQ(words_at(0), (std::vector{4, 5, 6, 7}));
  EXPECT_EQ(words_at(1), (std::vector{10, 11, 12, 13}));
}

TEST_F(TheModel, TheViewsDrawASourceThatTheyDoNotKnow) {
  EXPECT_EQ(run.timeline().primary_buffer().name, "words");
  EXPECT_EQ(possible_views(run.run_info()), (ViewSet{"array", "flow", "pipeline", "warp"}));
  Offscreen screen(*device_of(Backend::cpu), {1200, 675}, "auto");
  State state{.spec = {&source}};
  screen.open(state);
  state.views = ViewSet{"array"};
  EXPECT_FALSE(mentions(screen.svg(state), ">13<"));
  state.playback.go_to(1);
  EXPECT_PRED2(mentions, screen.svg(state), ">13<");
}

TEST_F(TheModel, CountsSectorsByAccessWidthAndNotByCell) {
  const auto flow = std::make_shared<DataFlow>();
  flow->details.resize(3);
  Trace trace{.flow = flow};
  for (const int lane : {0, 1, 3})
    trace.accesses.push_back({.cell = 0,
                              .buffer = ProgramRun::words,
                              .thread = static_cast<std::uint16_t>(lane),
                              .offset = static_cast<std::uint16_t>(32 * lane),
                              .width = 64});
  const LaneRequest request = requests_of(run.timeline(), trace, 0, 0).at(0);
  EXPECT_EQ(request.lanes, 0b1011U);
  EXPECT_EQ(request.sectors, 5);
}

TEST(FileIds, TellFilesOfOneNameApart) {
  EXPECT_NE(file_id("/home/a/util.cuh"), file_id("/home/b/util.cuh"));
  EXPECT_EQ(file_id("/source/labs/compact/../scan/op.cuh"), file_id("scan/op.cuh"));
}

}  // namespace
}  // namespace warpwalk
