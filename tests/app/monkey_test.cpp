// Random clicks, keys and drags in the real window.
#include <fstream>
#include <random>

#include "gpu/capture/warpwalk/capture.hpp"
#include "tests/support/screen.hpp"

namespace warpwalk {
namespace {

int from_environment(const char* variable, int fallback) {
  const char* value = std::getenv(variable);
  return value != nullptr ? std::stoi(value) : fallback;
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
    const int kind = between(0, 99);
    const std::vector<Control> all = controls();
    if (kind >= 62 || all.empty()) return fmt::format("key {}", keys[random_() % keys.size()]);
    // Most controls are small buttons, so every third act goes to the largest one, usually a view.
    const auto area = [](const Control& each) {
      return (each.right - each.left) * (each.bottom - each.top);
    };
    const Control& target =
        between(0, 2) == 0 ? *std::ranges::max_element(all, {}, area) : all[random_() % all.size()];
    const std::string move = target.mouse_to(between(0, 100) / 100.0, between(0, 100) / 100.0);
    if (kind < 45) return move + " click 1";
    if (kind < 52) return fmt::format("{} click {}", move, between(4, 5));
    return fmt::format("{} mousedown 1 mousemove_relative -- {} {} sleep 0.05 mouseup 1", move,
                       between(-90, 90), between(-20, 20));
  }

  /// Closes any dialog and opens a tiny recording. A window that hangs never shows it.
  testing::AssertionResult still_responds(const std::string& name) {
    Capture(scratch.path(name)).step("input");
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
  std::mt19937 random_{static_cast<unsigned>(from_environment("WARPWALK_MONKEY_SEED", 1))};
};

TEST_F(TheMonkey, FindsNoCrashHangGlErrorOrGrowth) {
  // Random clicks may save files. Start so deep in the scratch folder that they cannot leave it.
  std::string folder;
  for (int depth = 0; depth < 40; ++depth) folder += "d/";
  start("bitonic", folder);
  std::vector<int> resident;
  for (int round = 0;
       round < std::max(from_environment("WARPWALK_MONKEY_ACTS", 400) / acts_in_round, 2);
       ++round) {
    const std::vector<const Source*>& labs = built_in_sources();
    for (const Control& tab :
         controls_named("top bar/" + labs[between(0, static_cast<int>(labs.size()) - 1)]->title))
      act(tab.mouse_to() + " click 1");
    std::string acts;
    for (int count = 0; count < acts_in_round; ++count) {
      const std::string next = any_act() + " sleep 0.04 ";
      act(next);
      acts += next;
    }
    ASSERT_TRUE(still_responds(fmt::format("round{}.wwk", round))) << acts;
    resident.push_back(resident_megabytes());
  }
  // Cancelled work may still hold memory, so compare the minimum of each half.
  const auto middle = resident.begin() + std::ssize(resident) / 2;
  const int early = *std::min_element(resident.begin(), middle);
  const int late = *std::min_element(middle, resident.end());
  fmt::print("Resident MiB after each round: {}\n", testing::PrintToString(resident));
  EXPECT_GT(early, 0);
  EXPECT_LT(late, early + 300);
}

}  // namespace
}  // namespace warpwalk
