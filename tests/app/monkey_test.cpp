// Random clicks, keys and drags in the real window.
#include <fstream>
#include <random>

#include "gpu/capture/warpwalk/capture.hpp"
#include "tests/support/screen.hpp"

namespace warpwalk {
namespace {

int chosen_by(const char* variable, int usual) {
  const char* value = std::getenv(variable);
  return value != nullptr ? std::stoi(value) : usual;
}

class TheMonkey : public OnScreen {
 protected:
  static constexpr int acts_in_round = 100;

  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }

  std::string any_act() {
    static const std::vector<std::string_view> keys = split(
        "Right Right Right Left shift+Right Home End space bracketright bracketleft bracketleft "
        "Next Next Prior Tab Tab Return Escape Escape Escape Up Down ctrl+Right alt+Left plus "
        "minus f c s x l t m F1 F5 ctrl+shift+c ctrl+c ctrl+equal ctrl+0 ctrl+0 3 0",
        ' ');
    // The settings and the top bar are small, and hold most of the controls.
    const int region = between(0, 9);
    const int x = region < 2 ? between(20, 205) : between(225, 1599);
    const int y = region == 2 ? 24 : between(50, 899);
    const int kind = between(0, 99);
    if (kind < 45) return fmt::format("mousemove {} {} click 1", x, y);
    if (kind < 52) return fmt::format("mousemove {} {} click {}", x, y, between(4, 5));
    if (kind >= 62) return fmt::format("key {}", keys[random_() % keys.size()]);
    const int to_x = std::max(x + between(-90, 90), 0);
    return fmt::format("mousemove {} {} mousedown 1 mousemove {} {} sleep 0.05 mouseup 1", x, y,
                       to_x, y + between(-20, 20));
  }

  /// Leaves whatever is open, for a tiny recording. A window that hangs never gets there.
  testing::AssertionResult calms_down(const std::string& name) {
    Capture(scratch.path(name)).step("calm");
    eventually([&] {
      act("search --name ^Warpwalk windowfocus sleep 0.2 key --delay 100 Escape Escape Escape "
          "Escape ctrl+0 ctrl+o");
      enter(scratch.path(name));
      return mentions(act("sleep 1 search --name ^Warpwalk getwindowname"), name);
    });
    return shows(name);
  }

  int resident_megabytes() const {
    std::int64_t pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", app->id())) >> pages >> pages;
    return static_cast<int>(pages * getpagesize() >> 20);
  }

 private:
  std::mt19937 random_{static_cast<unsigned>(chosen_by("WARPWALK_MONKEY_SEED", 1))};
};

TEST_F(TheMonkey, FindsNoCrashHangGlErrorOrGrowth) {
  // It may save files, so it starts too deep in its folder to climb out.
  std::string folder;
  for (int depth = 0; depth < 40; ++depth) folder += "d/";
  start("bitonic", folder);
  std::vector<int> resident;
  for (int round = 0; round < std::max(chosen_by("WARPWALK_MONKEY_ACTS", 400) / acts_in_round, 2);
       ++round) {
    click(between(240, 860), 24);
    std::string acts;
    for (int count = 0; count < acts_in_round; ++count) acts += any_act() + " sleep 0.04 ";
    act(acts);
    ASSERT_TRUE(calms_down(fmt::format("calm{}.wwk", round))) << acts;
    resident.push_back(resident_megabytes());
  }
  // Work that is being given up may still hold memory, so the least of each half is taken.
  const auto middle = resident.begin() + std::ssize(resident) / 2;
  const int early = *std::min_element(resident.begin(), middle);
  const int late = *std::min_element(middle, resident.end());
  fmt::print("Resident MiB after each round: {}\n", testing::PrintToString(resident));
  EXPECT_LT(late, early + 300);
}

}  // namespace
}  // namespace warpwalk
