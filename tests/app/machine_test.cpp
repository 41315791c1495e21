// Problems of the machine: each gives advice, and the window continues where it can.
#include <thread>

#include "app/cli/headless_run.hpp"
#include "tests/support/command.hpp"
#include "tests/support/failing_device.hpp"
#include "tests/support/screen.hpp"

namespace warpwalk {
namespace {

class FailingMachine : public OnScreen {
 protected:
  /// Shows a sort on a failing device, in this process, while `user` operates the window.
  void show_while(const std::function<void()>& user) {
    setenv("DISPLAY", display.c_str(), 1);
    unsetenv("WAYLAND_DISPLAY");
    setenv("XDG_CONFIG_HOME", scratch.path("").c_str(), 1);
    const std::jthread user_thread([&] {
      focus();
      user();
      act("key ctrl+q");
    });
    Options options;
    options.source = "bitonic";
    options.step = "2";
    EXPECT_EQ(
        show_window(options, [&] { return ChosenDevice{std::make_unique<FailingDevice>(health)}; }),
        0);
  }

  FailingDevice::Health health;
};

/// Runs the program from a shell, after `setup`.
Finished under(const std::string& setup, const std::string& line) {
  return finish({"sh", "-c", fmt::format("{}; exec \"$0\" {}", setup, line), program_path()});
}

TEST_F(FailingMachine, TheWindowGoesOnWithTheCpuWhenItsDeviceIsLost) {
  show_while([&] {
    health.lost = true;
    // A key that is pressed just as the device fails may be lost.
    EXPECT_TRUE(eventually([&] {
      return mentions(act("key End search --name ^Warpwalk getwindowname"), "step 10/10");
    }));
    act("key bracketright");
    EXPECT_TRUE(shows("/15"));
  });
}

TEST_F(FailingMachine, TheWindowGoesOnWhenMemoryRunsOutInMidRun) {
  show_while([&] {
    health.largest_allocation = 0;
    act("key bracketright");
    EXPECT_TRUE(eventually([&] { return health.refusals > 0; }));
    act("sleep 1");
    EXPECT_LT(health.refusals, 100);
    health.largest_allocation = SIZE_MAX;
    act("key End");
    EXPECT_TRUE(shows("step 10/10"));
  });
}

TEST_F(FailingMachine, AnOldOpenGlIsNamedWithItsRemedy) {
  Process old({"env", "MESA_GL_VERSION_OVERRIDE=3.1", program_path(), "doctor", "--device", "cpu"},
              display);
  if (old.status() == 0 && !mentions(old.output(), "llvmpipe")) GTEST_SKIP() << "This is not Mesa.";
  EXPECT_EQ(old.status(), 3);
  EXPECT_PRED2(mentions, old.output(), "LIBGL_ALWAYS_SOFTWARE=1");
}

TEST(Machine, WithNoDisplayTheWindowSaysWhatWorksInstead) {
  const Finished headless = call("bitonic");
  EXPECT_EQ(headless.status, 3);
  EXPECT_PRED2(mentions, headless.errors, "warpwalk render");
}

TEST(Machine, AFileThatCannotBeFinishedLeavesTheOldOne) {
  const Scratch scratch;
  const Finished full =
      under("ulimit -f 4", "run scan --set size=4k --record " + scratch.write("a.wwk", "old"));
  EXPECT_GE(full.status, 2);
  EXPECT_PRED2(mentions, full.errors, "a.wwk");
  EXPECT_EQ(scratch.read("a.wwk"), "old");
}

#ifndef WARPWALK_SANITIZE  // The sanitizer's shadow memory exceeds any limit.
TEST(Machine, UnderACapOnMemoryARefusalNamesTheSizeThatFits) {
  const Finished capped = under("ulimit -d 600000", "run scan --device cpu --set size=2^28");
  EXPECT_EQ(capped.status, 3);
  EXPECT_PRED2(mentions, capped.errors, "The largest size that fits");
}
#endif

}  // namespace
}  // namespace warpwalk
