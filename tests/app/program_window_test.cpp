// A user's program in the real window, driven by key presses and clicks.
#include "app/sources/code/toolchain.hpp"
#include "app/views/memory_layout.hpp"
#include "tests/support/command.hpp"
#include "tests/support/screen.hpp"

namespace warpwalk {
namespace {

/// It notes each run in runs.txt. Step 1 is its fill, and each later step a launch.
constexpr const char* counting_program = R"(// warpwalk: setting MORE 0 0..2 Launches to add.
#include <stdio.h>
#include <stdlib.h>
__global__ void add(int* totals) { totals[threadIdx.x] += 1000; }
int main(int count, char** words) {
  fputs("run ", fopen("runs.txt", "a"));
  int* totals;
  cudaMalloc(&totals, 16);
  cudaMemset(totals, 0, 16);
  for (int i = 0; i < (count > 1 ? atoi(words[1]) : 3) + MORE; ++i) {
    add<<<1, 4>>>(totals);
    printf("added\n");
  }
}
)";

class ProgramWindow : public OnScreen {
 protected:
  void SetUp() override {
    if (!find_clang()) GTEST_SKIP() << "There is no clang.";
    OnScreen::SetUp();
  }

  bool has(std::string_view name) const {
    return eventually([&] { return !controls_named(name).empty(); });
  }
};

TEST_F(ProgramWindow, RunsAgainWithOtherArgumentsAndSettings) {
  scratch.write("a.cu", counting_program);
  start("a.cu --compiler clang --step 0");
  ASSERT_TRUE(shows("a.cu · step 0/4"));
  click("program/launches/2");
  EXPECT_TRUE(shows("step 3/4"));
  click("program/output/lines", 0.5, 0.01);
  EXPECT_TRUE(shows("step 2/4"));
  click("program/Run again");
  EXPECT_TRUE(eventually([&] { return scratch.read("runs.txt") == "run run "; }));
  click("program/MORE/slider", 0.5);
  EXPECT_TRUE(shows("step 2/5"));
  click("program/arguments");
  enter("2000");
  ASSERT_TRUE(shows("step 2/2002"));
  act("key End");
  EXPECT_TRUE(has("program/launches/2001"));
  EXPECT_TRUE(controls_named("program/launches/1").empty());
}

TEST_F(ProgramWindow, KeepsItsRunAcrossAnErrorAndExportsWithoutRunningAgain) {
  scratch.write("a.cu", counting_program);
  start("a.cu --compiler clang --step 3 -- 4");
  ASSERT_TRUE(shows("step 3/5"));
  scratch.write("a.cu", std::string(counting_program) + "mistake\n");
  click("notice/×");
  EXPECT_PRED2(mentions, export_svg(), ">2000<");
  click("program/Show as…");
  click("show as/Text");
  EXPECT_TRUE(has("totals/page"));
  EXPECT_EQ(scratch.read("runs.txt"), "run ");
  scratch.write("a.cu", "#undef MORE\nconstexpr int MORE = 2;\n" + std::string(counting_program));
  EXPECT_TRUE(shows("step 3/7"));
  EXPECT_TRUE(has("totals/page"));
}

TEST_F(ProgramWindow, WritesAMainForKernels) {
  scratch.write("k.cu", "__global__ void clash(int* out) { out[0] = threadIdx.x; }\n");
  start("k.cu --compiler clang --step 0");
  click("source/Write a main() for it…");
  enter_file(scratch.path("main.cu"));
  ASSERT_TRUE(shows("main.cu · step 0/3"));
  click("status/1 finding");
  EXPECT_TRUE(shows("step 2/3"));
}

TEST_F(ProgramWindow, ShowsARecordingWithoutWhatWouldRunIt) {
  ASSERT_EQ(
      call("run docs/examples/blur.cu --compiler clang --record", {scratch.path("a.wwk")}).status,
      0);
  start("a.wwk --step 0");
  click("program/launches/3");
  EXPECT_TRUE(shows("step 6/8"));
  EXPECT_TRUE(has("matrix/tile/cells"));
  EXPECT_TRUE(controls_named("Run again").empty());
  EXPECT_TRUE(controls_named("Edit a copy").empty());
}

TEST(MemoryLayout, PanesFitAndDoNotOverlap) {
  for (const Rect area : {Rect{10, 20, 850, 640}, Rect{0, 0, 440, 480}}) {
    std::vector<MemoryPane> panes = {{0, 1, 0},       {1, 33, 0},       {2, 1025, 0},
                                     {3, 1 << 26, 0}, {4, 32 * 33, 33}, {5, 4096, 2}};
    lay_out(panes, area);
    for (const MemoryPane& pane : panes) {
      EXPECT_LE(pane.grid.right, area.right);
      EXPECT_LE(pane.grid.bottom, area.bottom);
      EXPECT_EQ(pane.cell_at(pane.cell(pane.count / 2).centre()), pane.count / 2);
      for (const MemoryPane& other : std::span(panes).first(pane.buffer)) {
        const Rect both = pane.grid.within(other.grid);
        EXPECT_TRUE(both.width() <= 0 || both.height() <= 0);
      }
    }
  }
}

}  // namespace
}  // namespace warpwalk
