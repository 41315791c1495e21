// Own labs and homework, run through the command line.
#include "app/sources/code/toolchain.hpp"
#include "app/sources/own/compiler.hpp"
#include "app/sources/own/own_lab.hpp"
#include "app/sources/own/starters.hpp"
#include "tests/support/command.hpp"

namespace warpwalk {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

/// A file whose kernel has `body` as its third line.
std::string with_kernel(const std::string& body) {
  return "__device__ int deep(int n) { volatile int pad[99] = {n}; return n < 0 ? 0 : deep(n + 1) "
         "+ pad[0]; }\n"
         "__global__ void mine(Span<int> v) {\n" +
         body +
         "\n}\n"
         "void start(Run& run) { run.launch<mine>(1, 32, run.input<int>(\"input\")); }\n";
}

/// clang compiles in half the time of nvcc.
std::string compiler_flag() { return find_clang() ? "--compiler clang" : "--compiler nvcc"; }
std::string cpu_flags() { return "--device cpu " + compiler_flag(); }

class OwnLabs : public OnDevice {
 protected:
  static Finished run(const std::string& line) {
    return call(
        fmt::format("run {} {}", line, GetParam() == Backend::cpu ? cpu_flags() : "--device cuda"));
  }

  Scratch scratch;
};
INSTANTIATE_TEST_SUITE_P(On, OwnLabs, testing::Values(Backend::cpu, Backend::cuda),
                         [](const auto& test) { return backend_name(test.param); });

TEST_P(OwnLabs, TheStarterWorksAndItsBarrierMatters) {
  const std::string file = scratch.path("mine.cu");
  EXPECT_EQ(call("new " + file).status, 0);
  EXPECT_EQ(
      run(file + " --values 1,2,4,8 --set reach=1 --check --dump output=" + scratch.path("a.txt"))
          .status,
      0);
  EXPECT_EQ(scratch.read("a.txt"), "3\n7\n14\n12\n");

  scratch.write("mine.cu", replaced(scratch.read("mine.cu"), "__syncthreads();", ""));
  EXPECT_EQ(call("new " + file).status, 2);
  EXPECT_EQ(run(file + " --check --json").json()["findings"].at(0)["kind"], "race");
}

TEST_P(OwnLabs, TheHistogramCounts) {
  EXPECT_EQ(run("docs/examples/histogram.cu --values 0,49,50,99,7 --set bins=2 --set block=2 "
                "--check --dump counts=" +
                scratch.path("a.txt"))
                .status,
            0);
  EXPECT_EQ(scratch.read("a.txt"), "3\n2\n");
}

TEST_P(OwnLabs, TheTransposeTransposes) {
  for (const char* padding : {"off", "on"}) {
    const Finished ran =
        run(fmt::format("docs/examples/transpose.cu --values 1,2,3,4,5,6,7,8,9 --set "
                        "padding={} --check --dump output={}",
                        padding, scratch.path("a.txt")));
    EXPECT_EQ(ran.status, 0) << ran.errors;
    EXPECT_EQ(scratch.read("a.txt"), "1\n4\n7\n2\n5\n8\n3\n6\n9\n");
  }
}

TEST_P(OwnLabs, RightAnswersAgreeWithTheirReferences) {
  for (const std::string& name : exercise_names()) {
    const Finished ran = run(fmt::format("tests/own/{}.cu --set size=1025 --check --json", name));
    ASSERT_EQ(ran.status, 0) << name << ran.errors << ran.output;
    EXPECT_EQ(ran.json()["correct"], true) << name;
  }
}

TEST_P(OwnLabs, ALoopOrACrashEndsInAMessage) {
  for (const auto& [body, message] :
       {std::pair("for (;;) ++v[0];", "a.cu:3, in mine on the CPU: A block has run"),
        {"v[0] = 1 / (v[1] - v[1]);", "a.cu:3, in mine on the CPU: Integer division"},
        {"v[0] = deep(0);", "stack"}}) {
    const Finished ran = run(scratch.write("a.cu", with_kernel(body)) + " --time-limit 6");
    EXPECT_EQ(ran.status, 2) << body;
    EXPECT_PRED2(mentions, ran.errors, message);
  }
}

TEST(OwnCode, ThePaddingEndsTheTransposesBankConflicts) {
  const Scratch scratch;
  for (const auto& [padding, has_conflict] : {std::pair("off", true), {"on", false}}) {
    call(fmt::format("render docs/examples/transpose.cu {} --set padding={} --view threads -o {}",
                     cpu_flags(), padding, scratch.path("a.svg")));
    EXPECT_PRED2(mentions, scratch.read("a.svg"), "bank conflict");
    EXPECT_EQ(mentions(scratch.read("a.svg"), "32-way"), has_conflict);
  }
}

TEST_P(OwnLabs, SeveralInputsMeetPlainPointers) {
  const Finished ran =
      run(fmt::format("docs/examples/dot.cu --input a={} --input b={} --check --json --dump sum={}",
                      scratch.write("a.txt", "0.5\n2\n3\n"), scratch.write("b.txt", "4\n5\n6\n"),
                      scratch.path("sum.txt")));
  ASSERT_EQ(ran.status, 0) << ran.errors << ran.output;
  EXPECT_EQ(scratch.read("sum.txt"), "30\n");
  EXPECT_PRED2(mentions, run("docs/examples/dot.cu --input c=c.txt").errors, "no input called 'c'");
}

TEST_P(OwnLabs, BuffersMoveAndTheRuntimeIsThere) {
  const auto dumped = [&](const std::string& buffer, int step) {
    const Finished ran = run(
        fmt::format("tests/own/features.cu --values 3,1,2 --check --json --step {} --dump {}={}",
                    step, buffer, scratch.path("a.txt")));
    EXPECT_EQ(ran.status, 0) << ran.errors << ran.output;
    EXPECT_EQ(ran.json()["steps"], 7);
    return scratch.read("a.txt");
  };
  EXPECT_EQ(dumped("tile", 1), "3\n1\n2\n");
  EXPECT_EQ(dumped("other", 2), "2\n1\n3\n");
  EXPECT_EQ(dumped("input", 2), "3\n1\n2\n");
  EXPECT_EQ(dumped("other", 3), "0\n2\n3\n");
  EXPECT_EQ(dumped("input", 3), "2\n1\n3\n");
  EXPECT_EQ(dumped("total", 7), "60\n");
  EXPECT_EQ(dumped("input", 7), "20\n10\n");
}

TEST(OwnCode, ARaceShowsTheThreadOrder) {
  const Scratch scratch;
  const std::string file = scratch.write(
      "a.cu",
      with_kernel("if (threadIdx.x > 0 && threadIdx.x < 4) v[threadIdx.x] += v[threadIdx.x - 1];"));
  for (const auto& [order, sums] :
       {std::pair("forwards", "1\n2\n3\n4\n"), {"backwards", "1\n2\n2\n2\n"}}) {
    const Finished ran =
        call(fmt::format("run {} {} --values 1,1,1,1 --set thread-order={} --check --dump input={}",
                         file, cpu_flags(), order, scratch.path("a.txt")));
    EXPECT_PRED2(mentions, ran.output, "race");
    EXPECT_EQ(scratch.read("a.txt"), sums);
  }
}

TEST(OwnCode, EachSharedArrayHasItsOwnBounds) {
  const Scratch scratch;
  const std::string file = scratch.write(
      "a.cu",
      "__global__ void k(Shared<int> a, Shared<int> b) { b[0] = 1; a[4] = 2; }\n"
      "void start(Run& run) {\n"
      "  run.launch<k>(1, 1, run.shared<int>(\"a\", 4), run.shared<int>(\"b\", 4));\n}\n");
  const Json findings =
      call(fmt::format("run {} {} --check --json", file, cpu_flags())).json()["findings"];
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0]["kind"], "out-of-bounds");
  EXPECT_EQ(findings[0]["buffer"], "a");
}

TEST(OwnCode, AMistakeIsReportedWithItsLine) {
  const Scratch scratch;
  for (const auto& [text, message] : std::vector<std::pair<std::string, const char*>>{
           {with_kernel("v[0] = nothing;"), "a.cu:3: "},
           {"// warpwalk: setting a 5 9..1\nvoid start(Run& run) {}", "a.cu:1: A setting’s range"},
           {"#include <warpwalk/lab.hpp>\n", "needs a function void start"}}) {
    const Finished ran = call(fmt::format("run {} {}", cpu_flags(), scratch.write("a.cu", text)));
    EXPECT_EQ(ran.status, 2) << text;
    EXPECT_PRED2(mentions, ran.errors, message);
  }
}

TEST(OwnCode, IsNeverRunByALesson) {
  const Scratch scratch;
  scratch.write("a.cu", with_kernel(""));
  const Finished ran =
      call("lesson --verify " + scratch.write("a.md", "## A\n```warpwalk\nlab: a.cu\n```\n"));
  EXPECT_EQ(ran.status, 2);
  EXPECT_PRED2(mentions, ran.errors, "a.md:3: A lesson is data");
}

TEST(OwnCode, NvccBuildsItForTheInterpreterAndForAGpu) {
  if (!find_nvcc()) GTEST_SKIP() << "There is no nvcc.";
  const Scratch scratch;
  const Finished ran = call(
      "run tests/own/features.cu --device cpu --compiler nvcc --values 3,1,2 "
      "--check --dump total=" +
      scratch.path("a.txt"));
  EXPECT_EQ(ran.status, 0) << ran.errors << ran.output;
  EXPECT_EQ(scratch.read("a.txt"), "60\n");
#ifdef WARPWALK_HAS_CUDA
  setenv("XDG_CACHE_HOME", scratch.path("").c_str(), 1);
  Progress unwatched;
  const Lab& lab = own_lab("tests/own/features.cu");
  EXPECT_TRUE(exists(build_lab(lab, CompilerChoice::nvcc, 75, unwatched).path));
#endif
}

TEST_P(OwnLabs, ACopyOfAVariantRunsAsItDoes) {
  for (const Lab& lab : all_labs()) {
    for (const Variant& variant : lab.variants) {
      // Test on the CPU whatever it can run, because compiling for it is quick.
      if (variant.tuned != (GetParam() == Backend::cuda)) continue;
      const auto original =
          run_lab(device(), lab.name, {{"variant", variant.name}, {"size", "37"}});
      const Finished copy =
          run(scratch.write("a.cu", copy_of_variant(original->run_info(), nullptr)) +
              " --set size=37 --json");
      ASSERT_EQ(copy.status, 0) << lab.name << " " << variant.name << ": " << copy.errors;
      EXPECT_EQ(copy.json()["correct"], true);
      EXPECT_EQ(copy.json()["steps"], original->timeline().steps());
    }
  }
}

TEST(Homework, RightAnswersPassAndSkeletonsDoNot) {
  const Scratch scratch;
  for (const std::string& name : exercise_names()) {
    call(fmt::format("new {} --exercise {}", scratch.path(name + ".cu"), name));
    const Finished graded = call(fmt::format("grade --json {} tests/own/{}.cu {}", compiler_flag(),
                                             name, scratch.path(name + ".cu")));
    EXPECT_EQ(graded.status, 1);
    EXPECT_EQ(graded.json()[0]["passed"], true) << graded.output;
    EXPECT_GE(graded.json()[0]["work"], 1024);
    EXPECT_LE(graded.json()[1]["smallest_failure"]["size"].get<int>(), 2);
  }
}

TEST(Homework, TheSmallestFailureComesAsACommandThatShowsIt) {
  const Scratch scratch;
  const std::string right = project_file("tests/own/scan.cu");
  const Json marks = call("grade --json " + compiler_flag(),
                          {scratch.write("a.cu", replaced(right, "blocks > 1", "false")),
                           scratch.write("b.cu", replaced(right, "__syncthreads();  // Read", "")),
                           scratch.write("c.cu", replaced(right, "int t =", "int")),
                           scratch.write("d.cu", replaced(project_file("tests/own/reduce.cu"),
                                                          "long long sum", "int sum"))})
                         .json();
  EXPECT_EQ(marks[0]["smallest_failure"]["size"], 33);
  const std::string command = marks[0]["smallest_failure"]["command"];
  EXPECT_EQ(call(replaced(command, "warpwalk", "run")).status, 1) << command;
  EXPECT_EQ(marks[1]["smallest_failure"]["kind"], "race");
  EXPECT_PRED2(mentions, marks[2]["error"].get<std::string>(), "c.cu:");
  EXPECT_EQ(marks[3]["smallest_failure"]["values"], "2147483647,2147483647");
}

}  // namespace
}  // namespace warpwalk
