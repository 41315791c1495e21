// The real window, driven by real key presses and clicks under Xvfb.
#include "gpu/capture/warpwalk/capture.hpp"
#include "tests/support/screen.hpp"

namespace warpwalk {
namespace {

class TheWindow : public OnScreen {
 protected:
  /// The table's buffer, saved through its dialog.
  std::string saved() {
    const std::string name = fmt::format("{}.txt", ++files_);
    click(1553, 327);
    enter(scratch.path(name));
    eventually([&] { return !scratch.read(name).empty(); });
    return scratch.read(name);
  }

  void open_table() const { click(1482, 459); }

 private:
  int files_ = 0;
};

TEST_F(TheWindow, OpensPlayingASort) {
  start("");
  EXPECT_TRUE(shows("Warpwalk · bitonic · step 2/10"));
}

TEST_F(TheWindow, StepsByKeysAndLosesNoneOfThem) {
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
  act("mousemove 50 153 mousedown 1 mousemove 18 153");
  EXPECT_TRUE(shows("step 0/1\n"));
  act("mouseup 1");
}

TEST_F(TheWindow, ScrubsAndSwitchesLabs) {
  start("bitonic --step 0");
  click(894, 818);
  EXPECT_TRUE(shows("step 5/10"));
  click(391, 24);
  EXPECT_TRUE(shows("radix · step 0/20"));
}

TEST_F(TheWindow, OpensAFileAndKeepsItsRunWhenOneIsUnreadable) {
  start("bitonic --step end");
  open_table();
  act("key ctrl+o");
  enter(scratch.write("a.csv", "name,height\n\"b, c\",7\nd,5\n"));
  EXPECT_TRUE(shows("step 1/1\n"));
  act("key ctrl+o");
  enter(scratch.path("absent.csv"));
  EXPECT_EQ(saved(), "5\n7\n");
}

TEST_F(TheWindow, TakesTypedValuesAndEditsACell) {
  start("bitonic --step end");
  click(100, 658);
  enter("30,10,20");
  EXPECT_TRUE(shows("step 3/3"));
  click(480, 275);
  // The value can be typed over once the trace has found its input.
  act("sleep 2");
  click(1270, 496);
  enter("99");
  open_table();
  EXPECT_EQ(saved(), "20\n30\n99\n");
}

TEST_F(TheWindow, DragsABar) {
  start("bitonic --values 100,50 --step 0");
  act("mousemove 900 230 mousedown 1 sleep 0.3 mousemove 900 200 sleep 0.3 mousemove 900 60 sleep "
      "0.5 mouseup 1");
  open_table();
  EXPECT_EQ(saved(), "100\n100\n");
}

TEST_F(TheWindow, TurnsALessonsPagesAndHoldsBackAQuestionsFuture) {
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

TEST_F(TheWindow, PresentsWithAClickerAndRemembersItsTheme) {
  start("bitonic --step 0");
  act("key F5 sleep 1 search --name ^Warpwalk windowfocus --sync");
  act("key Next Down Next Up t");
  EXPECT_TRUE(shows("step 2/10"));
  EXPECT_TRUE(
      eventually([&] { return mentions(scratch.read("warpwalk/preferences.json"), "light"); }));
}

TEST_F(TheWindow, IsWorkedByTheKeyboardAlone) {
  start("bitonic --step end");
  act("key Tab Tab Return");
  EXPECT_TRUE(shows("radix"));
  // The first control of the dialog is its close button.
  act("key Escape bracketright x sleep 0.5 key Tab Tab Return");
  EXPECT_TRUE(shows("radix · step 14/14"));
}

TEST_F(TheWindow, ExportsWhatIsOnShow) {
  start("bitonic --values 731,5 --step 0");
  act("key ctrl+e sleep 0.5 key Tab Tab Tab Return shift+Tab shift+Tab shift+Tab Return");
  enter(scratch.path("a.svg"));
  EXPECT_TRUE(eventually([&] { return mentions(scratch.read("a.svg"), ">731</text>"); }));
}

TEST_F(TheWindow, SavesAPicture) {
  start("kdtree --step 20");
  act("key ctrl+s");
  enter(scratch.path("a.png"));
  EXPECT_TRUE(eventually([&] { return scratch.read("a.png").size() > 50'000; }));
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
  start("a.cu --step 0");
  EXPECT_TRUE(shows("a.cu · step 0/0"));
  save("v[0] = 1; __syncthreads(); v[0] = 2;");
  EXPECT_TRUE(shows("/2"));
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
  click(1550, 69);
  enter(scratch.path("mine.cu"));
  EXPECT_TRUE(shows("mine.cu · step 3/11"));
}

}  // namespace
}  // namespace warpwalk
