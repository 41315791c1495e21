// Building and running a user's program, however it is saved and however it ends.
#include <csignal>

#include "app/io/shell_words.hpp"
#include "app/sources/code/diagnostics.hpp"
#include "app/sources/code/source_files.hpp"
#include "app/sources/code/toolchain.hpp"
#include "app/sources/own/own_lab.hpp"
#include "app/sources/programs/advice.hpp"
#include "tests/support/command.hpp"

namespace warpwalk {
namespace {

/// It compiles with clang, which is the quicker.
class UserProgram : public testing::Test {
 protected:
  void SetUp() override {
    if (!find_clang()) GTEST_SKIP() << "There is no clang.";
  }

  static Finished run(const std::vector<std::string>& words) {
    return call("run --json --compiler clang", words);
  }

  static std::string output_of(const std::vector<std::string>& words) {
    const Finished ran = run(words);
    EXPECT_EQ(ran.status, 0) << ran.errors << ran.output;
    return ran.output.empty() ? "" : ran.json()["output"].get<std::string>();
  }

  Scratch scratch;
};

constexpr const char* program_with_endings = R"(#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
__global__ void mark(int* marks) { marks[threadIdx.x] = 7; }
int main(int, char** words) {
  int* marks;
  cudaMalloc(&marks, 16);
  mark<<<1, 4>>>(marks);
  printf("before\n");
  const auto is = [&](const char* name) { return strcmp(words[1], name) == 0; };
  if (is("crash")) *(volatile int*)8 = 1;
  if (is("kill")) raise(SIGKILL);
  for (volatile bool spins = is("spin"); spins;) {}
  while (is("flood")) printf("%0*d\n", 60000, 1);
  if (is("read")) printf("%d\n", getchar());
  if (is("fork")) {
    const int child = fork();
    while (child == 0) pause();
    printf("%d", child);
  }
  return is("fail") ? 5 : 0;
}
)";

TEST_F(UserProgram, WhatCameBeforeItsEndOpens) {
  const std::string file = scratch.write("endings.cu", program_with_endings);
  for (const auto& [ending, status, kind] : {std::tuple("crash", 128 + SIGSEGV, "bad-pointer"),
                                             {"kill", 128 + SIGKILL, "exception"},
                                             {"spin", 124, "hang"},
                                             {"flood", 128 + SIGKILL, "hang"},
                                             {"fail", 5, ""}}) {
    SCOPED_TRACE(ending);
    const Finished ran = run({file, "--check", "--time-limit", status == 124 ? "1" : "60", "--dump",
                              "marks=" + scratch.path("marks.txt"), "--", ending});
    ASSERT_EQ(ran.status, 1) << ran.errors;
    const Json report = ran.json();
    EXPECT_EQ(report["status"], status);
    EXPECT_TRUE(report["output"].get<std::string>().starts_with("before\n"));
    EXPECT_LE(report["output"].get<std::string>().size(), 16U << 20);
    EXPECT_EQ(report["findings"].empty() ? "" : report["findings"][0]["kind"].get<std::string>(),
              kind);
    EXPECT_EQ(scratch.read("marks.txt"), "7\n7\n7\n7\n");
  }
  const std::string child = output_of({file, "--", "fork"}).substr(7);
  std::error_code gone;
  EXPECT_TRUE(
      eventually([&] { return !std::filesystem::exists("/proc/" + child + "/exe", gone); }));

  for (const auto& [redirection, read] :
       {std::pair("echo A | \"$@\"", "65"), {"\"$@\" <&-", "-1"}}) {
    const Finished ran = finish({"sh", "-c", redirection, "sh", program_path(), "run", "--json",
                                 "--compiler", "clang", file, "--", "read"});
    ASSERT_EQ(ran.status, 0) << ran.errors;
    EXPECT_EQ(ran.json()["output"], fmt::format("before\n{}\n", read));
  }
}

TEST_F(UserProgram, TakesFilesAsPeopleSaveThemAndIsRebuiltWhenAHeaderChanges) {
  std::filesystem::create_directories(scratch.path("Übung 1, $a/my headers"));
  scratch.write("Übung 1, $a/my headers/base.h", "#define BASE 10\n");
  const std::string helper = scratch.write("helper.cpp", "int twice(int x) { return 2 * x; }\n");
  const std::string file =
      scratch.write("Übung 1, $a/größe #2.cu",
                    "\xEF\xBB\xBF// warpwalk: setting STEP 3 1..9 Help.\r\n#include <stdio.h>\r\n"
                    "#define HEADER <base.h>\r\n#include HEADER\r\nint twice(int);\r\n"
                    "__global__ void say(int x) { printf(\"%d \", x + STEP); }\r\n"
                    "int main(int, char** words) {\r\n  say<<<1, 1>>>(twice(BASE));\r\n"
                    "  cudaDeviceSynchronize();\r\n  printf(\"%s|%s\", TEXT, words[1]);\r\n}\r\n");
  for (const char* compiler : {"clang", "nvcc"}) {
    if (compiler == std::string_view("nvcc") && !find_nvcc()) continue;
    SCOPED_TRACE(compiler);
    const auto printed = [&](const std::string& step) {
      const Finished ran =
          call(fmt::format("run --json --compiler {} --set STEP={}", compiler, step),
               {file, "--with", helper, "-I", scratch.path("Übung 1, $a/my headers"),
                "-DTEXT=\"a, $b\"", "--", "--json c"});
      return ran.status == 0 ? ran.json()["output"].get<std::string>() : ran.errors;
    };
    scratch.write("Übung 1, $a/my headers/base.h", "#define BASE 10\n");
    EXPECT_EQ(printed("4"), "24 a, $b|--json c");
    scratch.write("Übung 1, $a/my headers/base.h", "#define BASE 20\n");
    EXPECT_EQ(printed("4"), "44 a, $b|--json c");
  }
}

TEST_F(UserProgram, IsCompiledOnceAndRunOnceForAnyWayOfShowingIt) {
  const std::string file = scratch.write(
      "count.cu",
      "#include <stdio.h>\nint main(int, char** words) { int* cells; cudaMalloc(&cells, 8);\n"
      "cudaMemset(cells, 0, 8); fputs(\"run \", fopen(words[1], \"a\")); }\n");
  Spec spec{.source = &open_source(file),
            .program = {.arguments = {scratch.path("runs")}, .compiler = CompilerChoice::clang}};
  struct : Progress {
    void show(const char* task, double /*fraction*/) override { tasks += task; }
    std::string tasks;
  } progress;
  setenv("XDG_CACHE_HOME", scratch.path("").c_str(), 1);
  RunLoader loader;
  const auto cells = [&] {
    progress.tasks.clear();
    return loader.load(spec, *device_of(Backend::cpu), progress)()->timeline().length(1, 0);
  };
  EXPECT_EQ(cells(), 2);
  EXPECT_PRED2(mentions, progress.tasks, "Compiling");
  spec.shown_as["cells"] = "u16";
  EXPECT_EQ(cells(), 4);
  EXPECT_EQ(scratch.read("runs"), "run ");
  ++spec.revision;
  EXPECT_EQ(cells(), 4);
  EXPECT_EQ(scratch.read("runs"), "run run ");
  EXPECT_FALSE(mentions(progress.tasks, "Compiling"));
}

/// It compacts in place over several blocks, with no fence between one's reads and another's
/// writes.
TEST_F(UserProgram, ThrustsUniqueIsRightAndHasNoFinding) {
  if (!find_nvcc()) GTEST_SKIP() << "There is no nvcc.";
  const std::string file = scratch.write("unique.cu", R"(#include <cstdio>
#include <thrust/execution_policy.h>
#include <thrust/unique.h>
__global__ void repeat(int* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = i / 4;
}
int main() {
  int* values;
  cudaMalloc(&values, 8192 * sizeof(int));
  repeat<<<32, 256>>>(values);
  printf("%d", int(thrust::unique(thrust::device, values, values + 8192) - values));
}
)");
  const Finished ran = call("run --json --check --compiler nvcc", {file});
  ASSERT_EQ(ran.status, 0) << ran.errors << ran.output;
  EXPECT_EQ(ran.json()["output"], "2048");
}

TEST_F(UserProgram, ErrorsNameTheLineAndTheRemedy) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"int main() {\n  return nothing;\n}\n",
            "a.cu:2: use of undeclared identifier 'nothing'"},
           {"\n#include <thrust/absent.h>\n", "a.cu:2: Thrust can be compiled only by nvcc"},
           {"extern \"C\" int cublasInit();\nint main() {\n  return cublasInit();\n}\n",
            "a.cu:3: This needs cuBLAS"},
           {"\n__global__ void lonely() {}\n", "a.cu:2: There is no main() to launch lonely"},
           {"// warpwalk: setting N 2 1..4\n#define N 3\n", "a.cu:2: This would replace"},
           {"// warpwalk: setting a-b 2 1..4\n", "a.cu:1: A program’s setting is a macro"}}) {
    const Finished ran = run({scratch.write("a.cu", text)});
    EXPECT_EQ(ran.status, 2);
    EXPECT_PRED2(mentions, ran.errors, message);
  }
  EXPECT_PRED2(mentions, call("run bitonic -D A").errors, "--define is for a program");
  EXPECT_PRED2(mentions, run({"docs/examples/blur.cu", "--time-limit", "0"}).errors,
               "takes seconds");
  EXPECT_PRED2(mentions, run({"docs/examples/blur.cu", "-DTILE=2"}).errors, "--set TILE=");
}

TEST_F(UserProgram, AWrittenMainLaunchesEveryKernelWithoutFindings) {
  const std::string kernels = scratch.write("kernels.cu", R"(#define TILE 4
struct Pair { int a, b; };
__global__ void declared(int* unused);
// __global__ void commented(int* unused) {}
__global__ void __launch_bounds__(256) scale(const float* __restrict__ in, float out[], int n, float by) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = by * in[i];
}
namespace sums {
template <typename T, unsigned Block>
static __global__ void total(const T* in, T* sum) {
  extern __shared__ float part[];
  part[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  atomicAdd(sum, part[Block - 1 - threadIdx.x]);
}
}
extern "C" __global__ void flip(const int* in, int* out, size_t width) {
  __shared__ int tile[TILE][TILE + 1];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * TILE + threadIdx.y) * width + blockIdx.x * TILE + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * TILE + threadIdx.y) * width + blockIdx.y * TILE + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
__global__ void pairs(Pair* all, Pair one, unsigned int) { all[threadIdx.x] = one; }
)");
  const std::string file = scratch.path("main.cu");
  ASSERT_EQ(call("new", {file, "--for", kernels}).status, 0);
  // The cells begin as (37 i + 5) mod their count.
  EXPECT_EQ(output_of({file, "--check"}),
            "out: 10 84 158 232 50 124 198 16\nsum: 2016 0 0 0 0 0 0 0\n"
            "out: 5 45 21 61 37 13 53 29\n");
  EXPECT_PRED2(mentions, call("new", {scratch.path("b.cu"), "--for", file}).errors, "already");
}

TEST(UserCode, IsALabOnlyIfItHasAStartOrIncludesTheHeader) {
  const Scratch scratch;
  for (const auto& [text, is_lab] : {std::pair("void start(Run& run) {}", true),
                                     {"void start (\n warpwalk::Run &) {}", true},
                                     {"#include <warpwalk/lab.hpp>", true},
                                     {"// void start(Run& run)\nint main() {}", false},
                                     {"void restart(Run& run); void start(int);", false}})
    EXPECT_EQ(is_own_lab(read_sources(scratch.write("a.cu", text))), is_lab) << text;
}

TEST(UserCode, AnErrorInALibrarysTemplateIsReportedAtTheUsersLine) {
  const Scratch scratch;
  const auto files = read_sources(scratch.write("a.cu", "\n\n\n\n\n"));
  const auto reword = [](std::string_view message, std::string_view /*line*/) {
    return with_program_advice(message, false);
  };
  for (const char* log :
       {"/cuda/sort.h(90): error: no operator\n  instantiation of \"f\" at line 4 of {}\n",
        "/usr/sort.h:90:1: error: no operator\n{}:4:3: note: in f requested here\n",
        "{}:4:3:   required from here\n/usr/sort.h:90:1: error: no operator\n"}) {
    const auto found =
        compiler_diagnostics(fmt::format(fmt::runtime(log), files[0]->path), files, reword);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(std::pair(found[0].line, found[0].message), std::pair(4, std::string("no operator")));
  }
  EXPECT_PRED2(mentions, reword("undefined reference to `cuInit'", ""), "driver API");
  EXPECT_PRED2(mentions, reword("cufft.h: No such file or directory", ""), "cuFFT");
  EXPECT_PRED2(mentions, reword("undefined reference to `custom()'", ""), "--with");
}

TEST(ShellWords, SurviveQuotingAndSplitting) {
  const std::vector<std::string> words = {"-n", "", "a b", "it's", "#1", "$HOME", "ü\\"};
  EXPECT_EQ(split_shell_line(shell_line(words)), words);
  EXPECT_TRUE(split_shell_line("  ").empty());
  EXPECT_PRED2(mentions, error_of([] { split_shell_line("'open"); }), "quote");
}

}  // namespace
}  // namespace warpwalk
