// The example programs, and the matrix product's inputs, through the commands.
#include "app/sources/programs/examples.hpp"

#include "tests/support/command.hpp"

namespace warpwalk {
namespace {

TEST(Examples, AreRightAndCleanWithNoToolkit) {
  EXPECT_EQ(all_examples().size(), 8);
  for (const Example& example : all_examples()) {
    const bool has_bugs = example.name == "three-bugs";
    const Finished done = call(fmt::format("run {} --check --json --compiler clang{}", example.name,
                                           has_bugs ? " --set FIXED=3" : ""));
    ASSERT_EQ(done.status, 0) << example.name << ": " << done.errors << done.output;
    EXPECT_TRUE(done.json()["warnings"].empty()) << example.name;
    EXPECT_GE(done.json()["steps"], 4);
  }
}

TEST(Examples, TakeNoCodeFromALesson) {
  const Scratch scratch;
  for (const char* line : {"with: mine.cpp", "define: N=system(0)", "include-dir: ."}) {
    const std::string lesson = fmt::format("# A\n## B\n```warpwalk\nlab: merge\n{}\n```\n", line);
    const Finished done = call("lesson --verify " + scratch.write("a.md", lesson));
    EXPECT_EQ(done.status, 2);
    EXPECT_PRED2(mentions, done.errors, "A lesson cannot say");
  }
}

TEST(MatrixProduct, TakesEachInputFromAFile) {
  const Scratch scratch;
  const std::string a = " --input a=" + scratch.write("a.csv", "1,2\n3,4\n");
  const std::string b = " --input b=" + scratch.write("b.csv", "5,6\n7,8\n");
  EXPECT_PRED2(mentions, call("run matmul" + a + b).output, " 19 22 43 50\n");
  EXPECT_EQ(call("run matmul --json" + b).json()["settings"]["size"], 2);
  EXPECT_PRED2(mentions, call("run matmul --input b=" + scratch.write("c.csv", "1\n") + a).errors,
               "b must be 2 × 2");
  EXPECT_PRED2(mentions, call("run matmul --values 1,2,3").errors, "do not form a square");
  EXPECT_PRED2(mentions, call("run matmul --input d=" + scratch.path("a.csv")).errors,
               "It has a and b");
}

TEST(MatrixProduct, IsCheckedAboveTheSizeThatIsMultipliedOut) {
  const std::string large = "run matmul --json --set size=520 --set block=256 ";
  EXPECT_EQ(call(large + "--set variant=naive").json()["correct"], true);
}

}  // namespace
}  // namespace warpwalk
