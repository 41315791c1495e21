// The real window, driven by real key presses and clicks under Xvfb.
#include "app/io/image.hpp"
#include "gpu/capture/warpwalk/capture.hpp"
#include "tests/support/screen.hpp"

namespace warpwalk {
namespace {

class TheWindow : public OnScreen {
 protected:
  /// The table's buffer, saved through its dialog.
  std::string saved() {
    const std::string name = fmt::format("{}.txt", ++files_);
    click("inspector/Save…");
    enter_file(scratch.path(name));
    eventually([&] { return !scratch.read(name).empty(); });
    return scratch.read(name);
  }

  void open_table() const { click("inspector/Table"); }

  /// Answers the open save dialog with an existing file, confirms, and closes the notice.
  void save_over(const std::string& name) const {
    enter_file(name);
    click("dialog/Save");
    click("notice/×");
    EXPECT_TRUE(eventually([&] { return controls_named("notice/×").empty(); }));
  }

 private:
  int files_ = 0;
};

TEST_F(TheWindow, OpensPlayingASort) {
  start("");
  EXPECT_TRUE(shows("Warpwalk · bitonic · step 2/10"));
}

TEST_F(TheWindow, HandlesEveryKeyPress) {
  start("bitonic --step 0");
  for (const auto& [keys, title] : {std::pair("Right Right Right Right", "step 4/10"),
                                    {"Left", "step 3/10"},
                                    {"shift+Right", "step 6/10"},
                                    {"shift+Left shift+Left", "step 1/10"},
                                    {"bracketright", "step 1/15"},
                                    {"End bracketleft bracketleft", "step 6/6"},
                                    {"Home", "step 0/6"},
                                    {"space", "step 1/6"}}) {
    act(fmt::format("key --delay 1 {}", keys));
    EXPECT_TRUE(shows(title)) << keys;
  }
}

TEST_F(TheWindow, ASliderTakesEffectWhileItIsDragged) {
  start("bitonic --step 0");
  const Control slider = control("settings/size/slider");
  act(slider.mouse_to(0.1) + " mousedown 1 " + slider.mouse_to(0));
  EXPECT_TRUE(shows("step 0/1"));
  act("mouseup 1");
}

TEST_F(TheWindow, ScrubsAndSwitchesLabs) {
  start("bitonic --step 0");
  click("timeline/track");
  EXPECT_TRUE(shows("step 5/10"));
  click("top bar/Radix sort");
  EXPECT_TRUE(shows("radix · step 0/20"));
}

TEST_F(TheWindow, KeepsTheLabsTabsBesideAFileAndShowsTheHardware) {
  start(std::filesystem::absolute("tests/formats/program-2.wwk").string() + " --step 0");
  act("search --name ^Warpwalk windowsize 1600 900");
  click("top bar/Reduction");
  EXPECT_TRUE(shows("reduce · step"));
  choose("top bar/views", "Hardware");
  act("key Escape");
  choose("hardware/gpu", "T4");
  click("hardware/block sizes", 7.5 / 32);
  const std::string picture = export_svg();
  for (const char* part : {"a model of the T4", "256 threads", "4 blocks, 32 of 32 warps"})
    EXPECT_PRED2(mentions, picture, part);
}

TEST_F(TheWindow, OpensAFileAndKeepsItsRunWhenOneIsUnreadable) {
  start("bitonic --step end");
  open_table();
  act("key ctrl+o");
  enter_file(scratch.write("a.csv", "name,height\n\"b, c\",7\nd,5\n"));
  EXPECT_TRUE(shows("step 1/1"));
  act("key ctrl+o");
  enter_file(scratch.path("absent.csv"));
  control("notice/×");
  EXPECT_EQ(saved(), "5\n7\n");
}

TEST_F(TheWindow, TakesTypedValuesAndEditsACell) {
  start("bitonic --step end");
  click("settings/values");
  enter("30,10,20");
  EXPECT_TRUE(shows("step 3/3"));
  click("array/plot", 1.0 / 6);
  // The value becomes a text field once the trace has found its input.
  click("inspector/value");
  enter("99");
  open_table();
  EXPECT_EQ(saved(), "20\n30\n99\n");
}

TEST_F(TheWindow, DragsABar) {
  start("bitonic --values 100,50 --step 0");
  const Control plot = control("array/plot");
  act(plot.mouse_to(0.75, 0.5) + " mousedown 1 " + plot.mouse_to(0.75, 0.25));
  control("settings/Undo 1 edit");
  act(plot.mouse_to(0.75, -0.1) + " mouseup 1");
  open_table();
  EXPECT_EQ(saved(), "100\n100\n");
}

TEST_F(TheWindow, TurnsLessonPagesAndHidesLaterStepsDuringAQuestion) {
  start("lesson " +
        scratch.write("a.md",
                      "## A\n```warpwalk\nlab: scan\nstep: Up-sweep\n```\n"
                      "## B\n```warpwalk\nlab: bitonic\nstep: 1\nask: steps\nreveal: 3\n```\n"));
  EXPECT_TRUE(shows("scan · step 5/11"));
  act("key Next");
  EXPECT_TRUE(shows("bitonic · step 1/10"));
  act("key End sleep 1");
  EXPECT_TRUE(shows("step 1/10"));
  act("key Next");
  EXPECT_TRUE(shows("step 3/10"));
  act("key Prior");
  EXPECT_TRUE(shows("scan · step 5/11"));
}

TEST_F(TheWindow, OpensALessonFromTheGallery) {
  start("scan --step 0");
  act("key l");
  click("compaction");
  EXPECT_TRUE(shows("compact · step"));
}

TEST_F(TheWindow, PresentsWithAClickerAndRemembersItsTheme) {
  start("bitonic --step 0");
  act("key F5 sleep 1 search --name ^Warpwalk windowfocus --sync");
  act("key Next Down Next Up t");
  EXPECT_TRUE(shows("step 2/10"));
  EXPECT_TRUE(
      eventually([&] { return mentions(scratch.read("warpwalk/preferences.json"), "light"); }));
}

TEST_F(TheWindow, WorksWithTheKeyboardAlone) {
  start("bitonic --step end");
  act("key Tab Tab Return");
  EXPECT_TRUE(shows("radix"));
  // The first control of the dialog is its close button.
  act("key Escape bracketright x");
  control("dialog/×");
  act("key Tab Tab Return");
  EXPECT_TRUE(shows("radix · step 14/14"));
}

TEST_F(TheWindow, ExportsTheCurrentStep) {
  start("bitonic --values 731,5 --step 0");
  EXPECT_PRED2(mentions, export_svg(), ">731</text>");
}

TEST_F(TheWindow, SavesAPictureOfTheViews) {
  start("bitonic --values 80,20 --step 0 --view array");
  const Control plot = control("array/plot");
  act("key ctrl+s");
  enter_file(scratch.path("a.png"));
  ASSERT_TRUE(eventually([&] { return !scratch.read("a.png").empty(); }));
  const Image picture = decode_png(scratch.read("a.png"));
  EXPECT_NEAR(picture.width, plot.right - plot.left, 150);
  const auto pixels_of = [&](float share) {
    return static_cast<double>(std::ranges::count(picture.pixels, value_colour(share)));
  };
  EXPECT_NEAR(pixels_of(1) / pixels_of(0), 4, 0.2);
}

TEST_F(TheWindow, NeverSavesOverItsInput) {
  scratch.write("a.csv", "7\n5\n");
  start("bitonic --input a.csv --step end");
  open_table();
  click("inspector/Save…");
  save_over("a.csv");
  // A link gets past each dialog's check of the extension.
  for (const char* link : {"a.png", "a.wwk", "a.svg"})
    std::filesystem::create_symlink("a.csv", scratch.path(link));
  act("key ctrl+s");
  save_over("a.png");
  choose("more", "Save a recording…");
  save_over("a.wwk");
  act("key ctrl+e");
  click("dialog/Export…");
  save_over("a.svg");
  for (const char* name : {"a.csv", "a.png", "a.wwk", "a.svg"})
    EXPECT_EQ(scratch.read(name).substr(0, 20), "7\n5\n") << name;

  scratch.write("other.txt", "old");
  click("inspector/Save…");
  save_over("other.txt");
  EXPECT_EQ(scratch.read("other.txt"), "5\n7\n");
}

TEST_F(TheWindow, FollowsARecordingAsItGrows) {
  std::vector<int> keys = {3, 1};
  Capture capture(scratch.path("a.wwk"));
  capture.watch("keys", keys);
  capture.step("input");
  start("a.wwk --step end");
  EXPECT_TRUE(shows("a.wwk · step 0/0"));
  keys = {1, 3, 8};
  capture.step("later");
  EXPECT_TRUE(shows("step 1/1"));
  open_table();
  EXPECT_EQ(saved(), "1\n3\n8\n");
}

TEST_F(TheWindow, ReloadsOwnCodeAndKeepsTheLastGoodRun) {
  const auto save = [&](const std::string& body) {
    scratch.write(
        "a.cu",
        "__global__ void k(Span<int> v) {\n" + body +
            "\n}\nvoid start(Run& run) { run.launch<k>(1, 1, run.input<int>(\"input\")); }\n");
  };
  save("v[0] = ;");
  start("a.cu --step 0 --compiler clang");
  EXPECT_TRUE(shows("a.cu · step 0/0"));
  save("v[0] = 1; __syncthreads(); v[0] = 2;");
  EXPECT_TRUE(shows("/2\n"));
  act("key Home Right");
  EXPECT_TRUE(shows("step 1/2"));
  for (const char* broken : {"v[0] = ;", "v[0] = 1 / (v[1] - v[1]);"}) {
    save(broken);
    act("sleep 3 key End");
    EXPECT_TRUE(shows("step 2/2")) << broken;
    act("key Left");
    EXPECT_TRUE(shows("step 1/2")) << broken;
  }
  save("v[0] = 1; __syncthreads(); v[0] = 2;\n__syncthreads(); v[0] = 3;");
  EXPECT_TRUE(shows("step 1/3"));
}

TEST_F(TheWindow, EditsACopyOfAVariant) {
  start("scan --step 3");
  click("source/Edit a copy");
  enter_file(scratch.path("mine.cu"));
  EXPECT_TRUE(shows("mine.cu · step 3/11"));
}

}  // namespace
}  // namespace warpwalk
