// The warp view: its layout, captions and pictures, and stepping by lines in the real window.
#include "app/sources/code/toolchain.hpp"
#include "app/views/offscreen.hpp"
#include "app/views/view_arguments.hpp"
#include "app/views/warp/caption.hpp"
#include "app/views/warp/layout.hpp"
#include "app/views/warp/moves.hpp"
#include "app/views/warp/position.hpp"
#include "tests/support/command.hpp"
#include "tests/support/screen.hpp"

namespace warpwalk {
namespace {

/// Step 1 is the fill, 2 ends at the barrier, 3 ends that launch, and 4 is the second launch.
/// Lane t makes t + 1 passes of the loop.
constexpr const char* divergent_program = R"(__device__ int twice(int number) {
  int doubled = 2 * number;
  return doubled;
}
__global__ void count(int* out) {
  int t = threadIdx.x;
  int total = twice(t);
  __syncthreads();
  for (int turn = 0; turn <= t; ++turn) {
    if (t % 4 == 0)
      total += 100;
    else
      total += 1;
    out[t] = total;
  }
}
__global__ void shift(int* out) {
  int t = threadIdx.x;
  float ninth = t / 9.0f;
  int left = __shfl_up_sync(~0u, 700 + t, 1);
  out[t + 33] = left;
}
int main() {
  int* out;
  cudaMalloc(&out, 64 * sizeof(int));
  cudaMemset(out, 0, 64 * sizeof(int));
  count<<<1, 64>>>(out);
  shift<<<1, 32>>>(out);
})";

std::string record_divergent_program(const Scratch& scratch) {
  const Finished ran = call("run --device cpu --compiler clang --record",
                            {scratch.path("a.wwk"), scratch.write("a.cu", divergent_program)});
  EXPECT_LE(ran.status, 1) << ran.errors;
  return scratch.path("a.wwk");
}

/// The recording, drawn with no window.
class WalkedProgram {
 public:
  WalkedProgram() : path_(record_divergent_program(scratch_)) {}

  void go_to(int step, const std::string& line, const char* view = "warp") {
    state_ = state_from({{"lab", path_},
                         {"step", std::to_string(step)},
                         {"thread", "0:4"},
                         {"view", view},
                         {"line", line}});
    screen_.open(state_);
    draw();
  }
  /// Returns the source line that it leads to.
  int move(LineMove wanted) {
    move_by_line(state_, std::move(wanted));
    draw();
    return at.current()->place.line;
  }
  std::string svg() { return screen_.svg(state_); }
  int pixels_of(Colour colour) const {
    return static_cast<int>(std::ranges::count(screen_.image().pixels, colour));
  }

  WarpPosition at;
  std::string caption;

 private:
  void draw() {
    screen_.draw(state_, 0, [&](Frame& frame) {
      at = warp_position(frame);
      if (at.current() != nullptr) caption = describe_row(frame.run_info, *at.lines, at.row).text;
    });
  }

  Scratch scratch_;
  std::string path_;
  Offscreen screen_{*device_of(Backend::cpu), {1200, 675}, "auto"};
  State state_;
};

void expect_moves(WalkedProgram& program) {
  using Kind = LineMove::Kind;
  program.go_to(2, "int t =");
  EXPECT_EQ(program.move({Kind::over}), 7);
  EXPECT_EQ(program.move({Kind::into, -1}), 3);
  EXPECT_EQ(program.move({Kind::out}), 7);
  EXPECT_EQ(program.move({Kind::over, -1}), 6);
  program.go_to(2, "end");
  EXPECT_EQ(program.move({}), 9);
  EXPECT_EQ(program.at.current()->step, 3);
  const Place store{program.at.current()->place.file, 14};
  for (const int pass : {1, 2}) {
    EXPECT_EQ(program.move({Kind::place, 1, {store}}), 14);
    EXPECT_EQ(program.at.current()->pass, pass);
  }
  program.go_to(3, "end");
  EXPECT_EQ(program.move({}), 18);
  program.move({Kind::into, -1});
  EXPECT_EQ(program.at.current()->step, 3);
  EXPECT_EQ(program.at.row + 1, program.at.step_rows.end);
}

void expect_folds(const WarpPosition& in_sixth_pass) {
  const auto passes_of = [&](std::set<int> unfolded, WarpStrip::Kind kind) {
    const WarpLayout layout(*in_sixth_pass.lines,
                            {in_sixth_pass.row, in_sixth_pass.step_rows.end, std::move(unfolded)},
                            [](int) { return 0.0F; });
    EXPECT_EQ(layout.strip_of(in_sixth_pass.row)->kind, WarpStrip::Kind::row);
    std::vector<std::pair<int, int>> found;
    for (const WarpStrip& strip : layout.strips) {
      if (strip.kind == kind) found.emplace_back(strip.first_pass + 1, strip.end_pass);
    }
    return found;
  };
  using Passes = std::vector<std::pair<int, int>>;
  EXPECT_EQ(passes_of({}, WarpStrip::Kind::pass), (Passes{{1, 1}, {6, 6}}));
  EXPECT_EQ(passes_of({}, WarpStrip::Kind::fold), (Passes{{2, 5}, {7, 32}}));
  EXPECT_EQ(passes_of({0}, WarpStrip::Kind::pass).size(), 32U);
}

void expect_pictures(WalkedProgram& program) {
  // Three times as many lanes take the second side, and the current line's are orange.
  program.go_to(3, "total += 100");
  const int eight = program.pixels_of(theme::write);
  program.go_to(3, "total += 1;");
  EXPECT_GT(program.pixels_of(theme::write), 2 * eight);
  EXPECT_EQ(program.caption, "24 lanes, where t % 4 == 0 is false, set total; 8 wait.");

  program.go_to(3, "out[t] #6");
  EXPECT_EQ(program.caption, "27 lanes meet again and write out; 5 have left the loop.");
  expect_folds(program.at);

  // Lane 4 stores 108, 208 and so on.
  program.go_to(3, "out[t] #3", "memory");
  EXPECT_PRED2(mentions, program.svg(), ">308<");
  EXPECT_FALSE(mentions(program.svg(), ">508<"));

  program.go_to(4, "__shfl_up_sync");
  for (const char* text : {">shuffle up<", ">731<", ">ninth<", ">3.4444"})
    EXPECT_PRED2(mentions, program.svg(), text);
}

TEST(WarpView, StepsFoldsAndDraws) {
  if (!find_clang()) GTEST_SKIP() << "There is no clang.";
  WalkedProgram program;
  expect_moves(program);
  expect_pictures(program);
  EXPECT_PRED2(mentions, error_of([&] { program.go_to(2, "99"); }), "so there is no line 99");
  EXPECT_PRED2(mentions, error_of([&] { program.go_to(2, "out[t]"); }), "runs no line that has");
  EXPECT_PRED2(mentions, error_of([&] { program.go_to(1, "1"); }), "Step 2 has lines");
}

using WarpWindow = OnScreen;

TEST_F(WarpWindow, WalksLinesByKeysAndOpensAFinding) {
  if (!find_clang()) GTEST_SKIP() << "There is no clang.";
  record_divergent_program(scratch);
  start("a.wwk --step 0");
  ASSERT_TRUE(shows("step 0/4"));
  act("key Down Down Down");
  EXPECT_TRUE(shows("step 2/4 · line 3"));
  act("key ctrl+Up");
  EXPECT_TRUE(shows("step 2/4 · line 2"));
  act("key Up shift+Down Down Down");
  EXPECT_TRUE(shows("step 3/4 · line 1"));
  // The rows move until the new step's lines are laid out.
  act("sleep 1");
  click("warp/variables/total");
  act("sleep 0.5");
  click("variable/Change →");
  EXPECT_TRUE(shows("step 3/4 · line 4"));
  act("key a");
  control("ptx/text");
  act("key a Right");
  EXPECT_TRUE(eventually([&] { return !mentions(title(), "line"); }));

  act("key w");
  click("status/1 finding");
  EXPECT_TRUE(shows("step 4/4 · line 4"));
  EXPECT_PRED2(mentions, export_svg(), ">after line 21<");
}

}  // namespace
}  // namespace warpwalk
