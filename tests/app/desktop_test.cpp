// The window among other things: keyboard layouts, the desktop's file dialog, and files that
// change.
#include "gpu/capture/warpwalk/capture.hpp"
#include "tests/support/mock_portal.hpp"
#include "tests/support/screen.hpp"

namespace warpwalk {
namespace {

class KeyboardLayout : public OnScreen {
 protected:
  void start_with(const char* layout) {
    // An X server takes the layout of the keyboard that typed last, so that must be xdotool's.
    act("key shift");
    ASSERT_EQ(Process({"setxkbmap", layout}, display).status(), 0);
    start("bitonic --step 0");
  }
};

// X's key codes, which are positions: 24 and 38 are Q and A on a US keyboard.
TEST_F(KeyboardLayout, FrenchControlASelectsAllAndDoesNotQuit) {
  start_with("fr");
  act("key ctrl+s");
  act("type wrong");
  act("key ctrl+24");
  enter("right.png");
  EXPECT_TRUE(eventually([&] { return !scratch.read("right.png").empty(); }));
  act("key ctrl+38");
  EXPECT_EQ(app->status(), 0);
}

TEST_F(KeyboardLayout, RussianKeepsTheUsPositions) {
  start_with("ru");
  act("key ctrl+24");
  EXPECT_EQ(app->status(), 0);
}

class DesktopDialog : public OnScreen {
 protected:
  void start_on(const std::string& bus) {
    app.emplace(std::vector<std::string>{"env", "-C", scratch.path(""), "XDG_CURRENT_DESKTOP=test",
                                         "DBUS_SESSION_BUS_ADDRESS=" + bus, program_path(),
                                         "bitonic", "--step", "end"},
                display, scratch.path(""));
    focus();
  }

  void expect_own_dialog() {
    scratch.write("a.csv", "7\n5\n");
    EXPECT_TRUE(eventually([&] {
      act("key ctrl+o sleep 1");
      enter("a.csv");
      return mentions(act("sleep 1 search --name ^Warpwalk getwindowname"), "step 1/1\n");
    }));
  }

  MockPortal portal;
};

TEST_F(DesktopDialog, OpensAndSaves) {
  portal.serve();
  start_on(portal.address());
  act("key ctrl+o");
  EXPECT_PRED2(mentions, portal.next_request(), "OpenFile");
  portal.answer(scratch.write("é 100%.csv", "7\n5\n"));
  EXPECT_TRUE(shows("step 1/1"));
  act("key ctrl+s");
  EXPECT_PRED2(mentions, portal.next_request(), "'current_name': <'bitonic-1.png'>");
  portal.answer(scratch.path("a.png"));
  EXPECT_TRUE(eventually([&] { return scratch.read("a.png").starts_with("\x89PNG"); }));
}

TEST_F(DesktopDialog, IsCancelledFromEitherWindowAndDoesNotBlockQuitting) {
  portal.serve();
  start_on(portal.address());
  act("key ctrl+o");
  EXPECT_PRED2(mentions, portal.next_request(), "OpenFile");
  act("key Escape");
  EXPECT_EQ(portal.next_request(), "Close");
  act("key ctrl+o");
  EXPECT_PRED2(mentions, portal.next_request(), "OpenFile");
  portal.answer("");
  EXPECT_TRUE(eventually(
      [&] { return mentions(act("key Home search --name ^Warpwalk getwindowname"), "step 0/"); }));
  act("key ctrl+s");
  EXPECT_PRED2(mentions, portal.next_request(), "SaveFile");
}

TEST_F(DesktopDialog, WithNoPortalIsOurOwn) {
  start_on(portal.address());
  expect_own_dialog();
}

TEST_F(DesktopDialog, WithNoBusIsOurOwn) {
  start_on("unix:path=" + scratch.path("absent"));
  expect_own_dialog();
}

class ChangedFiles : public OnScreen {
 protected:
  void record(const std::string& name, int first_key) const {
    const std::vector<int> keys = {first_key, 5};
    Capture capture(scratch.path(name));
    capture.watch("keys", keys);
    capture.step("input");
  }
};

TEST_F(ChangedFiles, AnExportHasTheInputThatTheWindowRead) {
  scratch.write("a.csv", "731\n5\n");
  start("bitonic --input a.csv --step 0");
  scratch.write("a.csv", "862\n5\n");
  const std::string svg = export_svg();
  EXPECT_TRUE(mentions(svg, ">731</text>") && !mentions(svg, ">862</text>"));
}

TEST_F(ChangedFiles, AnExportHasTheLastCodeThatRan) {
  scratch.write("value.cuh", "constexpr int value = 731;\n");
  scratch.write("a.cu",
                "#include \"value.cuh\"\n__global__ void k(Span<int> v) { v[0] = value; }\n"
                "void start(Run& run) { run.launch<k>(1, 1, run.input<int>(\"input\")); }\n");
  start("a.cu --values 1,2 --step end --device cpu");
  ASSERT_TRUE(shows("step 1/1"));
  scratch.write("value.cuh", "constexpr int value = ;\n");
  EXPECT_TRUE(mentions(export_svg(), ">731</text>"));
}

TEST_F(ChangedFiles, AnExportHasARecordingThatWasRemoved) {
  record("a.wwk", 731);
  start("a.wwk --step 0");
  std::filesystem::remove(scratch.path("a.wwk"));
  EXPECT_TRUE(mentions(export_svg(), ">731</text>"));
}

}  // namespace
}  // namespace warpwalk
