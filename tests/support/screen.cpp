// Starts Xvfb, and drives it with xdotool.
#include "tests/support/screen.hpp"

#include <cstdlib>

namespace warpwalk {
namespace {

std::vector<std::string> words_of(std::vector<std::string> words, const std::string& line) {
  for (const std::string_view word : split(line, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

}  // namespace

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
  app.emplace(words_of({"env", "-C", scratch.path(folder), program_path()}, arguments), display,
              scratch.path(""));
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

testing::AssertionResult OnScreen::shows(std::string_view part) const {
  if (eventually([&] { return mentions(title(), part); })) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "The title is " << title() << (app ? app->errors() : "");
}

}  // namespace warpwalk
