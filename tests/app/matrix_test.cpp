// The matrix view: what it finds in a trace, and what its pictures say.
#include "app/worker/queries/matrix.hpp"
#include "app/sources/code/toolchain.hpp"
#include "app/views/matrix/links.hpp"
#include "app/views/offscreen.hpp"
#include "app/views/registry.hpp"
#include "app/views/view_arguments.hpp"
#include "app/worker/queries/flow.hpp"
#include "app/worker/queries/matrix_block.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

class ShownMatrices {
 public:
  explicit ShownMatrices(const ViewArguments& arguments)
      : state(state_from(arguments)),
        screen_(*device_of(Backend::cpu), {1000, 700}, "auto", false),
        run(screen_.open(state)) {}

  template <class Query>
  typename Query::Answer ask(int step, const Query& query) {
    constexpr int own_slot = 100;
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

  int buffer(std::string_view name) const { return run.timeline->require(name); }

  State state;

 private:
  Offscreen screen_;

 public:
  const RunInfo& run;
};

using Boxes = std::vector<CellBox>;

TEST(MatrixView, TilesAreLinkedToThePartsThatTheBlockLoaded) {
  ShownMatrices shown({{"lab", "matmul"}, {"set", "size=6"}, {"view", "image"}});
  EXPECT_EQ(shown.state.views, default_views(shown.run));
  const int a = shown.buffer("a");
  const int b = shown.buffer("b");
  const BlockTiles second = shown.ask(3, TileQuery{1}).value();
  const SharedTile& a_tile = second.tiles.at(shown.buffer("a_tile"));
  EXPECT_EQ(boxes_of(a_tile.sources.at(a), 6), (Boxes{{{4, 0}, {6, 4}}}));
  EXPECT_EQ(boxes_of(second.tiles.at(shown.buffer("b_tile")).sources.at(b), 6),
            (Boxes{{{4, 4}, {6, 6}}}));
  EXPECT_EQ(a_tile.origins[5], (CellId{a, 11}));
  EXPECT_EQ(a_tile.origins[6].buffer, -1) << "A zero past the edge comes from no cell.";
  EXPECT_EQ(boxes_of(second.written.at(shown.buffer("c")), 6), (Boxes{{{4, 0}, {6, 4}}}));
}

TEST(FlowView, RepeatsEachMatrixThatAProductIsMadeFrom) {
  ShownMatrices shown({{"lab", "matmul"}, {"set", "variant=naive"}, {"set", "size=4"}});
  const std::vector<FlowRow> rows = shown.ask(1, FlowQuery{{}, 0, 1}).rows;
  ASSERT_EQ(rows.back().wires.size(), 16 * 8);
  for (const Wire& wire : rows.back().wires) {
    const FlowRow& from = rows.at(wire.from_row);
    EXPECT_TRUE(from.is_echo && from.cells.buffer == wire.from.buffer);
  }
}

TEST(MatrixView, ACellComesFromARowAndAColumnEvenBeforeItIsWritten) {
  ShownMatrices shown({{"lab", "matmul"}, {"cell", "c:46"}});
  const auto sources = shown.ask(2, CellSourcesQuery{{"c", 46}});
  EXPECT_TRUE(sources.is_later);
  EXPECT_EQ(boxes_of(sources.cells.at(shown.buffer("a")), 8), (Boxes{{{0, 5}, {8, 6}}}));
  EXPECT_EQ(boxes_of(sources.cells.at(shown.buffer("b")), 8), (Boxes{{{6, 0}, {7, 8}}}));
  EXPECT_EQ(sources.cells.at(shown.buffer("a_tile")).count(), 4);
  EXPECT_EQ(shown.state.threads.block, 3);
  EXPECT_EQ(shown.state.threads.thread, 6);
  // b[18] and b[50] are equal, and pass through the same cell of the tile.
  EXPECT_EQ(shown.ask(4, CellSourcesQuery{{"c", 10}}).cells.at(shown.buffer("b_tile")).count(), 4);

  const auto cells = [&](const char* name) {
    return shown.ask(2, MatrixQuery{.buffer = name, .columns = 8, .extent = {8, 8}}).values;
  };
  const std::vector<Value> a = cells("a");
  const std::vector<Value> b = cells("b");
  float sum = 0;
  for (int k = 0; k < 4; ++k) sum += a[5 * 8 + k].as<float>() * b[k * 8 + 6].as<float>();
  const std::string svg = shown.svg(2);
  EXPECT_PRED2(mentions, svg, "Inside block (1, 1)");
  EXPECT_PRED2(mentions, svg, fmt::format(">{} = ", sum));
  EXPECT_FALSE(mentions(svg, "<image"));
}

TEST(MatrixView, TilesDivideTheReadsByTheirSide) {
  for (const auto& [variant, each] : {std::pair("naive", 10U), std::pair("tiled", 3U)}) {
    ShownMatrices shown({{"lab", "matmul"},
                         {"set", "size=10"},
                         {"set", fmt::format("variant={}", variant)},
                         {"colour", "reads"}});
    const auto reads = shown.ask(1, ReadCountQuery{shown.run.timeline->stage_index(1)});
    EXPECT_EQ(reads->buffers.at(shown.buffer("b")).cells, std::vector(100, each));
    EXPECT_FALSE(reads->buffers.contains(shown.buffer("c")));
    EXPECT_PRED2(mentions, shown.svg(1), fmt::format(">{} reads each", each));
  }
}

TEST(MatrixView, ALargeMatrixIsAPictureUntilItIsZoomedToNumbers) {
  ShownMatrices shown({{"lab", "matmul"}, {"set", "size=128"}, {"set", "block=256"}});
  EXPECT_PRED2(mentions, shown.svg(0), "<image");
  const Value middle =
      shown.ask(0, MatrixQuery{.buffer = "a", .columns = 128, .corner = {64, 64}}).values.at(0);
  shown.state.camera.zoom = 32;
  const std::string svg = shown.svg(0);
  EXPECT_FALSE(mentions(svg, "<image"));
  EXPECT_PRED2(mentions, svg, fmt::format(">{}<", middle.as<float>()));
}

TEST(MatrixView, APictureIsKeptOnlyWhileItsCellsAreUnchanged) {
  Progress progress;
  const Spec spec = state_from({{"lab", "matmul"}, {"set", "size=12"}}).spec;
  QueryContext stepping(spec, start_run(spec, *device_of(Backend::cpu), progress));
  const int steps = stepping.timeline().steps();
  const auto pixels_of = [](const std::shared_ptr<const Picture>& picture) {
    return picture != nullptr ? picture->download() : std::vector<Colour>();
  };
  for (const auto& [buffer, side] : {std::pair("a", 12), {"c", 12}, {"a_tile", 4}}) {
    MatrixQuery::Answer last;
    int kept = 0;
    for (int move = 0; move < 2 * steps; ++move) {
      const MatrixQuery query{.buffer = buffer,
                              .columns = side,
                              .block = move % 2 * 4,
                              .extent = {side, side},
                              .pixels = {30, 30},
                              .later_step = steps};
      QueryContext afresh(spec, start_run(spec, *device_of(Backend::cpu), progress));
      stepping.go_to(move / 2 + 1);
      afresh.go_to(move / 2 + 1);
      const MatrixQuery::Answer shown = query.answer(stepping);
      const MatrixQuery::Answer right = query.answer(afresh);
      ASSERT_EQ(pixels_of(shown.picture), pixels_of(right.picture)) << buffer << move;
      ASSERT_EQ(pixels_of(shown.later_picture), pixels_of(right.later_picture)) << buffer << move;
      kept += shown.picture != nullptr && shown.picture == last.picture ? 1 : 0;
      last = shown;
    }
    if (buffer == std::string_view("a")) {
      EXPECT_EQ(kept, 2 * steps - 1);
    }
  }
}

/// Its matrices are 12 wide and 8 high, and no launch has as many threads as they have cells.
constexpr const char* rows_program = R"(__global__ void smooth(const int* in, int* out) {
  __shared__ int tile[7 * 7];
  int left = blockIdx.x * 5, top = blockIdx.y * 5;
  for (int at = threadIdx.y * 5 + threadIdx.x; at < 49; at += 25)
    tile[at] = in[min(max(top + at / 7 - 1, 0), 7) * 12 + min(max(left + at % 7 - 1, 0), 11)];
  __syncthreads();
  int x = threadIdx.x, y = threadIdx.y;
  if (left + x < 12 && top + y < 8)
    out[(top + y) * 12 + left + x] = tile[y * 7 + x] + tile[(y + 2) * 7 + x + 2];
}
__global__ void sum_rows(const int* out, int* sums) {
  for (int k = 0; k < 12; ++k) sums[threadIdx.x] += out[threadIdx.x * 12 + k];
}
__global__ void clear(int* in) {
  for (int i = threadIdx.x; i < 96; i += blockDim.x) in[i] = 0;
}
int main() {
  int *in, *out, *sums;
  cudaMalloc(&in, 96 * 4);
  cudaMalloc(&out, 96 * 4);
  cudaMalloc(&sums, 8 * 4);
  clear<<<1, 16>>>(in);
  smooth<<<dim3(3, 2), dim3(5, 5)>>>(in, out);
  sum_rows<<<1, 8>>>(out, sums);
}
)";

TEST(MatrixView, AProgramsRowsAndHaloComeFromItsAddresses) {
  if (!find_clang()) GTEST_SKIP() << "There is no clang.";
  const Scratch scratch;
  scratch.write("rows.cu", rows_program);
  ShownMatrices shown({{"lab", scratch.path("rows.cu")}, {"compiler", "clang"}});
  EXPECT_EQ(default_views(shown.run), ViewSet{"matrix"});
  const int in = shown.buffer("in");
  const int out = shown.buffer("out");
  const int tile = shown.buffer("tile");
  const auto widths = [&](int step) {
    return shown.ask(step, RowWidthQuery{shown.run.timeline->stage_index(step)});
  };
  EXPECT_TRUE(widths(1).empty()) << "A loop that strides by the block shows no rows.";
  EXPECT_EQ(widths(2), (std::map<int, int>{{in, 12}, {out, 12}, {tile, 7}}));
  EXPECT_EQ(widths(4), (std::map<int, int>{{out, 12}}));

  const SharedTile loaded = shown.ask(2, TileQuery{1}).value().tiles.at(tile);
  EXPECT_EQ(boxes_of(loaded.sources.at(in), 12), (Boxes{{{4, 0}, {11, 6}}}));
  EXPECT_EQ(inside_of_halo(loaded, 7, {{in, 96, 12}}, {{5, 0}, {10, 5}}),
            (CellBox{{1, 1}, {6, 6}}));
  EXPECT_PRED2(mentions, shown.svg(2), "halo");
  EXPECT_PRED2(mentions, shown.svg(2), ">8 ×<");
  shown.state.spec.shown_as["in"] = "image:6";
  EXPECT_PRED2(mentions, shown.svg(2), ">16 ×<");
}

TEST(MatrixLayout, AProductHasItsRowsAndColumnsLinedUp) {
  const MatrixSlots slots = divide_into_slots({0, 0, 800, 640}, 3, true, {20, 20});
  EXPECT_EQ(slots.panes[0].top, slots.panes[2].top);
  EXPECT_EQ(slots.panes[1].left, slots.panes[2].left);
  EXPECT_LT(slots.lead.right, slots.panes[1].left);
  EXPECT_LT(slots.lead.bottom, slots.panes[0].top);
}

TEST(MatrixLayout, AZoomedPaneOfAnySizeHasFewCellsInView) {
  MatrixPane pane{{0, 8192 * 8192, 8192}};
  pane.place({0, 0, 400, 426}, {.zoom = 1024, .pan = {-511.5, -511.5}});
  EXPECT_EQ(pane.visible(), (CellBox{{8184, 8184}, {8192, 8192}}));
  EXPECT_EQ(pane.cell_at({399, 425}), 8192 * 8192 - 1);
}

}  // namespace
}  // namespace warpwalk
