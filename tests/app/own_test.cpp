// Own labs and homework, run through the command line.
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

class OwnLabs : public OnDevice {
 protected:
  static Finished run(const std::string& line) {
    return call(fmt::format("run {} --device {}", line, backend_name(GetParam())));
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
  for (const auto& [body, message] : {std::pair("while (v[0] >= 0) {}", "endless loop"),
                                      {"v[0] = 1 / (v[1] - v[1]);", "a.cu:3"},
                                      {"v[0] = deep(0);", "stack overflow"}}) {
    const Finished ran = run(scratch.write("a.cu", with_kernel(body)));
    EXPECT_EQ(ran.status, 2) << body;
    EXPECT_PRED2(mentions, ran.errors, message);
  }
}

TEST(OwnCode, ThePaddingEndsTheTransposesBankConflicts) {
  const Scratch scratch;
  for (const auto& [padding, has_conflict] : {std::pair("off", true), {"on", false}}) {
    call(fmt::format(
        "render docs/examples/transpose.cu --device cpu --set padding={} --view threads -o {}",
        padding, scratch.path("a.svg")));
    EXPECT_PRED2(mentions, scratch.read("a.svg"), "bank conflict");
    EXPECT_EQ(mentions(scratch.read("a.svg"), "32-way"), has_conflict);
  }
}

TEST(OwnCode, AMistakeIsReportedWithItsLineAndItsFix) {
  const Scratch scratch;
  for (const auto& [text, message] : std::vector<std::pair<std::string, const char*>>{
           {with_kernel("v[0] = nothing;"), "a.cu:3: 'nothing' was not declared"},
           {with_kernel("__shared__ float tile[32][33];"),
            "a.cu:3: Take this out, and give the kernel a parameter Shared<float[33]> tile"},
           {"\n__global__ void k(const float* in) {}",
            "a.cu:2: The parameter in is a pointer. Make it: Span<const float> in"},
           {"// warpwalk: setting a 5 9..1\n", "a.cu:1: A setting’s range"},
           {"int nothing;\n", "needs a function void start"}}) {
    const Finished ran = call("run --device cpu " + scratch.write("a.cu", text));
    EXPECT_EQ(ran.status, 2) << text;
    EXPECT_PRED2(mentions, ran.errors, message);
  }
}

TEST(OwnCode, AMissingCompilerIsNamed) {
  const Finished ran =
      finish({"env", "CXX=absent-compiler", program_path(), "run", "tests/own/scan.cu"});
  EXPECT_EQ(ran.status, 3);
  EXPECT_PRED2(mentions, ran.errors, "apt install g++");
}

TEST(OwnCode, IsNeverRunByALesson) {
  const Scratch scratch;
  scratch.write("a.cu", with_kernel(""));
  const Finished ran =
      call("lesson --verify " + scratch.write("a.md", "## A\n```warpwalk\nlab: a.cu\n```\n"));
  EXPECT_EQ(ran.status, 2);
  EXPECT_PRED2(mentions, ran.errors, "a.md:3: A lesson is data");
}

TEST(OwnCode, NvccBuildsTheSameText) {
  if (!find_nvcc()) GTEST_SKIP() << "There is no nvcc.";
  const Scratch scratch;
  setenv("XDG_CACHE_HOME", scratch.path("").c_str(), 1);
  for (const char* file :
       {"docs/examples/histogram.cu", "docs/examples/transpose.cu", "tests/own/reduce.cu"}) {
    Progress unwatched;
    Compilation compilation(own_lab(file), 75);
    compilation.finish(unwatched);
    EXPECT_TRUE(std::filesystem::exists(compilation.library())) << file;
  }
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
    const Finished graded =
        call(fmt::format("grade --json tests/own/{}.cu {}", name, scratch.path(name + ".cu")));
    EXPECT_EQ(graded.status, 1);
    EXPECT_EQ(graded.json()[0]["passed"], true) << graded.output;
    EXPECT_GE(graded.json()[0]["work"], 1024);
    EXPECT_LE(graded.json()[1]["smallest_failure"]["size"].get<int>(), 2);
  }
}

TEST(Homework, TheSmallestFailureComesAsACommandThatShowsIt) {
  const Scratch scratch;
  const std::string right = project_file("tests/own/scan.cu");
  const Json marks =
      call("grade --json", {scratch.write("a.cu", replaced(right, "blocks > 1", "false")),
                            scratch.write("b.cu", replaced(right, "__syncthreads();  // Read", "")),
                            scratch.write("c.cu", replaced(right, "int t =", "int"))})
          .json();
  EXPECT_EQ(marks[0]["smallest_failure"]["size"], 33);
  const std::string command = marks[0]["smallest_failure"]["command"];
  EXPECT_EQ(call(replaced(command, "warpwalk", "run")).status, 1) << command;
  EXPECT_EQ(marks[1]["smallest_failure"]["kind"], "race");
  EXPECT_PRED2(mentions, marks[2]["error"].get<std::string>(), "c.cu:");
}

}  // namespace
}  // namespace warpwalk
