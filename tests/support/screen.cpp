// Starts Xvfb, and drives it with xdotool.
#include "tests/support/screen.hpp"

#include <cstdlib>
#include <sstream>

namespace warpwalk {
namespace {

std::vector<std::string> words_of(std::vector<std::string> words, const std::string& line) {
  for (const std::string_view word : split(line, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

bool title_matches(std::string_view title, std::string_view part) {
  const std::size_t at = title.find(part);
  return at != std::string_view::npos &&
         title.find_first_of("0123456789", at + part.size()) != at + part.size();
}

}  // namespace

std::string Control::mouse_to(double x, double y) const {
  return fmt::format("mousemove {:.0f} {:.0f}", std::max(left + x * (right - left), 0.0),
                     std::max(top + y * (bottom - top), 0.0));
}

void OnScreen::SetUp() {
  // A machine whose Xvfb needs flags of its own can start it, and name it here.
  if (const char* given = std::getenv("WARPWALK_TEST_DISPLAY")) {
    display = given;
    return;
  }
  server_.emplace(words_of({"Xvfb"}, "-displayfd 1 -screen 0 1600x900x24 -nolisten tcp -noreset"));
  ASSERT_TRUE(eventually([&] { return server_->output().ends_with('\n'); })) << server_->errors();
  display = fmt::format(":{}", trim(split(server_->output(), '\n')[0]));
}

void OnScreen::TearDown() {
  if (!app) return;
  act("key ctrl+q");
  EXPECT_EQ(app->status(), 0) << app->errors();
  EXPECT_FALSE(mentions(app->errors(), "OpenGL reports")) << app->errors();
}

void OnScreen::start(const std::string& arguments, const std::string& folder) {
  std::filesystem::create_directories(scratch.path(folder));
  app.emplace(words_of({"env", "-C", scratch.path(folder),
                        "WARPWALK_CONTROLS=" + scratch.path("controls"), program_path()},
                       arguments),
              display, scratch.path(""));
  focus();
}

void OnScreen::focus() const {
  ASSERT_TRUE(shows("step"));
  act("search --name ^Warpwalk windowmove 0 0 windowfocus --sync");
}

std::string OnScreen::act(const std::string& line) const {
  Process xdotool(words_of({"xdotool"}, line), display);
  xdotool.status();
  return xdotool.output();
}

void OnScreen::enter(const std::string& text) const {
  act("type " + text);
  act("key Return");
}

std::vector<Control> OnScreen::controls() const {
  std::istringstream lines(scratch.read("controls"));
  std::vector<Control> all;
  for (Control next; lines >> next.left >> next.top >> next.right >> next.bottom >> std::ws;) {
    std::getline(lines, next.name);
    all.push_back(next);
  }
  return all;
}

std::vector<Control> OnScreen::controls_named(std::string_view name) const {
  std::vector<Control> found = controls();
  std::erase_if(found, [end = fmt::format("/{}", name)](const Control& each) {
    return !each.name.ends_with(end);
  });
  return found;
}

Control OnScreen::control(std::string_view name) const {
  std::vector<Control> found;
  if (!eventually([&] {
        found = controls_named(name);
        return found.size() == 1;
      })) {
    throw std::runtime_error(fmt::format("{} controls are named {}. The window has:\n{}",
                                         found.size(), name, scratch.read("controls")));
  }
  return found.front();
}

void OnScreen::click(std::string_view name, double x, double y) const {
  act(control(name).mouse_to(x, y) + " click 1");
}

void OnScreen::choose(const std::string& list, const std::string& option) const {
  click(list + "/box");
  click(list + "/" + option);
}

void OnScreen::enter_file(const std::string& path) const {
  control("dialog/name");
  enter(path);
}

std::string OnScreen::export_svg() const {
  act("key ctrl+e");
  click("dialog/SVG");
  click("dialog/Export…");
  enter_file(scratch.path("exported.svg"));
  eventually([&] { return !scratch.read("exported.svg").empty(); });
  return scratch.read("exported.svg");
}

testing::AssertionResult OnScreen::shows(std::string_view part) const {
  if (eventually([&] { return title_matches(title(), part); })) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "The title is " << title() << (app ? app->errors() : "");
}

}  // namespace warpwalk
