// The views, drawn with no display, and checked by what their pixels mean.
#include "app/views/offscreen.hpp"
#include "app/views/registry.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Pictures);

constexpr glm::ivec2 picture_size(800, 450);

int count_of(const Image& image, Colour colour) {
  return static_cast<int>(std::ranges::count(image.pixels, colour));
}

State showing(const std::string& lab, Settings given, const char* view, int step,
              std::optional<std::string> values = {}) {
  State state{.spec = {&open_source(lab), std::move(given), {.values = std::move(values)}},
              .views = ViewSet{view}};
  state.playback.go_to(step);
  return state;
}

Image picture_of(Device& device, State state, const char* display = "auto") {
  Offscreen screen(device, picture_size, display, false);
  screen.draw(state);
  return screen.image();
}

/// The mean x of the pixels of a colour.
double middle_of(const Image& image, Colour colour) {
  double sum = 0;
  for (int at = 0; at < std::ssize(image.pixels); ++at)
    sum += image.pixels[at] == colour ? at % image.width : 0;
  return sum / count_of(image, colour);
}

TEST_P(Pictures, TheLargerKeyHasTheTallerBarAndEndsOnTheRight) {
  const Image before = picture_of(device(), showing("bitonic", {}, "array", 0, "80,20"));
  const Image after = picture_of(device(), showing("bitonic", {}, "array", 1, "80,20"));
  EXPECT_NEAR(1.0 * count_of(before, value_colour(1)) / count_of(before, value_colour(0)), 4, 0.2);
  EXPECT_LT(middle_of(before, value_colour(1)), middle_of(before, value_colour(0)));
  EXPECT_GT(middle_of(after, value_colour(1)), middle_of(after, value_colour(0)));
}

TEST_P(Pictures, WritesAreMarkedOnlyWhereKeysSwap) {
  EXPECT_GT(count_of(picture_of(device(), showing("bitonic", {}, "array", 1, "2,1")), theme::write),
            0);
  const Image sorted = picture_of(device(), showing("bitonic", {}, "array", 1, "1,2"));
  EXPECT_EQ(count_of(sorted, theme::write), 0);
  EXPECT_GT(count_of(sorted, theme::read), 0);
}

/// The pixels that show data: those in a strong colour, below the header. The others become 0.
/// Axes, grid lines and labels are grey, and the legend is in the header.
std::vector<Colour> data_pixels(const Image& image) {
  std::vector<Colour> pixels(image.pixels.begin() + std::lround(theme::header_height) * image.width,
                             image.pixels.end());
  for (Colour& pixel : pixels) {
    const auto [low, high] = std::minmax({pixel & 0xFFU, pixel >> 8 & 0xFFU, pixel >> 16 & 0xFFU});
    if (high - low < 48) pixel = 0;
  }
  return pixels;
}

bool is_blank(const std::vector<Colour>& data) {
  return std::ssize(data) - std::ranges::count(data, Colour{}) < 50;
}

/// Draws steps until two of them show different data. A view may be empty at some steps, as the
/// tree is before its first split.
testing::AssertionResult shows_changing_data(Offscreen& screen, State& state, int steps) {
  std::vector<Colour> first;
  int blank_steps = 0;
  for (int nth = 0; nth <= steps; ++nth) {
    state.playback.go_to(nth == 0 ? steps : nth - 1);
    screen.draw(state);
    const std::vector<Colour> data = data_pixels(screen.image());
    if (is_blank(data)) {
      ++blank_steps;
      continue;
    }
    if (first.empty()) first = data;
    if (data != first) return testing::AssertionSuccess();
  }
  // In a run of one step, a view may have data only at that step.
  if (steps == 1 && blank_steps == 1) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << (first.empty() ? "It is blank at every step." : "It is the same at every step.");
}

TEST_P(Pictures, EachViewAloneShowsDataThatChangesWithTheStep) {
  Offscreen screen(device(), picture_size, "auto", false);
  ViewSet tested;
  for (const Trial& trial : every_trial(40, 32)) {
    State state = showing(trial.lab, trial.given, "array", 0);
    const RunInfo& run_info = screen.open(state);
    for (const std::string& view : possible_views(run_info)) {
      // It changes only from one launch to another, and may run ptxas for each.
      if (view == "hardware" && tested.contains(view)) continue;
      state.views = ViewSet{view};
      EXPECT_TRUE(shows_changing_data(screen, state, run_info.steps()))
          << name_of(trial) << " --view " << view;
      tested.insert(view);
    }
  }
  State program{.spec = {&open_source("tests/formats/program-2.wwk")}};
  const int steps = screen.open(program).steps();
  program.views = ViewSet{*tested.insert("memory").first};
  EXPECT_TRUE(shows_changing_data(screen, program, steps));
  for (const ViewType& view : view_types())
    EXPECT_TRUE(tested.contains(view.name)) << "No trial has the view " << view.name;
}

TEST_P(Pictures, APanelMayClearTheSelectionBeforeTheViewsAreDrawn) {
  Offscreen screen(device(), {1200, 675}, "auto", false);
  for (const char* lab : {"bitonic", "compact", "kdtree", "matmul"}) {
    State state = showing(lab, {{"size", "8"}}, "array", 1);
    const RunInfo& run_info = screen.open(state);
    for (const std::string& view : possible_views(run_info)) {
      state.views = {view};
      state.selection = {run_info.buffer(0).name, 1};
      const std::string svg =
          screen.svg_within(state, [](Frame& frame, Rect& /*area*/) { frame.state.select({}); });
      EXPECT_EQ(svg, screen.svg(state)) << lab << ' ' << view;
    }
  }
}

TEST_P(Pictures, EveryLabIsDrawnAtAnySizeWithACellSelected) {
  Offscreen screen(device(), {1200, 675}, "auto", false);
  for (const int size : {1, 40, 3000}) {
    for (const Trial& trial : every_trial(size, 32)) {
      State state = showing(trial.lab, trial.given, "array", 0);
      const RunInfo& run_info = screen.open(state);
      state.views = size == 40 ? possible_views(run_info) : default_views(run_info);
      state.views->erase("hardware");
      state.selection = {run_info.buffer(0).name, 0};
      bool has_data = false;
      for (const int step : {0, run_info.steps() / 2, run_info.steps()}) {
        state.playback.go_to(step);
        screen.draw(state);
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR}) << name_of(trial);
        has_data = has_data || !is_blank(data_pixels(screen.image()));
      }
      // A tree of one item is only its root, which is grey.
      EXPECT_TRUE(has_data || size == 1) << name_of(trial);
    }
  }
}

TEST(Pictures, OneThatOpenGlFailedToDrawIsRefused) {
  Offscreen screen(*device_of(Backend::cpu), picture_size, "auto");
  State state = showing("bitonic", {}, "array", 0);
  screen.draw(state);
  EXPECT_NO_THROW(screen.image());

  const gl::Buffer buffer;
  glBindBuffer(GL_ARRAY_BUFFER, buffer.name());
  glBufferData(GL_ARRAY_BUFFER, GLsizeiptr{1} << 60, nullptr, GL_STATIC_DRAW);
  EXPECT_THROW(screen.image(), Unavailable);

  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  EXPECT_THROW(screen.image(), Unavailable);
}

/// Text, lines, bars, a density picture and a relief, at a scale that is not a whole number.
TEST_P(Pictures, TheCpuPaintsWhatOpenGlPaints) {
  const auto painted_by = [&](const char* painter, State state) {
    setenv("WARPWALK_PAINT", painter, 1);
    Offscreen screen(device(), {1001, 563}, "auto", true);
    unsetenv("WARPWALK_PAINT");
    screen.draw(state);
    return screen.image().pixels;
  };
  for (const State& state :
       {showing("bitonic", {}, "network", 4), showing("bitonic", {{"size", "5000"}}, "array", 50),
        showing("kdtree", {{"size", "2000"}}, "space", 20)}) {
    const std::vector<Colour> wanted = painted_by("opengl", state);
    const std::vector<Colour> pixels = painted_by("cpu", state);
    int wrong = 0;
    for (std::size_t at = 0; at < pixels.size(); ++at) {
      for (const int shift : {0, 8, 16, 24}) {
        const auto channel = [&](Colour colour) { return static_cast<int>(colour >> shift & 255); };
        wrong += std::abs(channel(pixels[at]) - channel(wanted[at])) > 4 ? 1 : 0;
      }
    }
    // A pixel whose centre is on a slanted edge may fall on either side.
    EXPECT_LT(wrong, 60) << state.spec.source->name;
  }
}

TEST_P(Pictures, AFrameThatIsClearedAheadHasTheBackgroundOfANewTheme) {
  setenv("WARPWALK_PAINT", "opengl", 1);
  Offscreen screen(device(), picture_size, "auto", false);
  unsetenv("WARPWALK_PAINT");
  State state = showing("bitonic", {}, "array", 0);
  for (const bool light : {false, true, false}) {
    theme::use(light);
    state.playback.go_to(state.playback.wanted() + 1);
    screen.draw_first_picture(state);
    EXPECT_EQ(screen.image().pixels.back(), theme::canvas) << light;
  }
}

TEST(Pictures, AllThreePathsGiveTheSamePixels) {
  Device* gpu = device_of(Backend::cuda);
  if (gpu == nullptr) GTEST_SKIP() << "There is no CUDA device.";
  for (const State& state : {showing("bitonic", {{"size", "100000"}}, "array", 100),
                             showing("kdtree", {}, "space", 40)}) {
    const Image on_cpu = picture_of(*device_of(Backend::cpu), state);
    EXPECT_FALSE(is_blank(data_pixels(on_cpu))) << state.spec.source->name;
    EXPECT_TRUE(picture_of(*gpu, state, "copy").pixels == on_cpu.pixels) << state.spec.source->name;
    EXPECT_TRUE(picture_of(*gpu, state, "auto").pixels == on_cpu.pixels) << state.spec.source->name;
  }
}

}  // namespace
}  // namespace warpwalk
