// The window under a Wayland compositor with no screen. It needs sway, and GLFW 3.4 with Wayland.
#include <GLFW/glfw3.h>
#include <unistd.h>

#include "app/io/child.hpp"
#include "tests/support/command.hpp"

namespace warpwalk {
namespace {

class Wayland : public testing::Test {
 protected:
  void SetUp() override {
    if (!find_program("sway") || !mentions(glfwGetVersionString(), "Wayland"))
      GTEST_SKIP() << "There is no sway, or GLFW has no Wayland.";
    const std::string configuration =
        scratch_.write("sway.conf",
                       "xwayland disable\ndefault_floating_border none\nfor_window "
                       "[title=Warpwalk] floating enable\n"
                       "output HEADLESS-1 resolution 3840x2160 scale 2\n");
    std::vector<std::string> words = {"env",
                                      "XDG_RUNTIME_DIR=" + scratch_.path(""),
                                      "SWAYSOCK=" + scratch_.path("ipc"),
                                      "WLR_BACKENDS=headless",
                                      "WLR_RENDERER=pixman",
                                      "sway",
                                      "-c",
                                      configuration};
    if (geteuid() == 0) {  // sway runs only as an ordinary user.
      constexpr int nobody = 65534;
      ASSERT_EQ(chown(scratch_.path("").c_str(), nobody, nobody), 0);
      words.insert(words.begin(), {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
    }
    sway_.emplace(words);
    ASSERT_TRUE(eventually([&] { return tell("nop").status == 0; })) << sway_->errors();
  }

  Finished tell(const std::string& command, const char* type = "command") const {
    return finish({"swaymsg", "-s", scratch_.path("ipc"), "-t", type, command});
  }

  void start(const std::string& flag) {
    app.emplace(std::vector<std::string>{"env", "XDG_RUNTIME_DIR=" + scratch_.path(""),
                                         "XDG_SESSION_TYPE=wayland", "WAYLAND_DISPLAY=wayland-1",
                                         program_path(), "bitonic", flag});
    ASSERT_TRUE(eventually([&] { return mentions(window().value("name", ""), "step"); }))
        << app->errors();
  }

  /// Its node in sway's tree, with the name of its monitor as "output".
  Json window() const {
    const Json tree = tell("", "get_tree").json();
    for (const Json& output : tree["nodes"]) {
      for (const Json& workspace : output["nodes"]) {
        for (Json node : workspace["floating_nodes"]) {
          node["output"] = output["name"];
          return node;
        }
      }
    }
    return Json::object();
  }

 private:
  Scratch scratch_;
  std::optional<Process> sway_;

 protected:
  std::optional<Process> app;
};

TEST_F(Wayland, AHiDpiMonitorScalesTheWindowOnce) {
  start("--step=0");
  EXPECT_EQ(window()["geometry"]["width"], 1600);
  EXPECT_EQ(window()["geometry"]["height"], 900);
}

TEST_F(Wayland, AHiddenWindowPlaysAgainWhenShownAndCanBeClosed) {
  start("--set=size=1024");
  tell("move scratchpad");
  finish({"sleep", "1"});
  const Json paused = window()["name"];
  finish({"sleep", "2"});
  EXPECT_EQ(window()["name"], paused);
  tell("scratchpad show");
  EXPECT_TRUE(eventually([&] { return window()["name"] != paused; }));
  tell("move scratchpad");
  finish({"sleep", "1"});
  tell("[title=Warpwalk] kill");
  EXPECT_EQ(app->status(), 0);
}

TEST_F(Wayland, PresentingFillsTheOnlyMonitor) {
  start("--present");
  EXPECT_TRUE(eventually([&] { return window()["fullscreen_mode"] == 1; }));
}

TEST_F(Wayland, PresentingStaysOnTheSecondMonitor) {
  tell("create_output");
  tell("focus output HEADLESS-2");
  start("--present");
  EXPECT_EQ(window()["output"], "HEADLESS-2");
}

}  // namespace
}  // namespace warpwalk
