// The stand-in runtime and the header for clang, through the programs of tests/standin.
#include "app/sources/code/toolchain.hpp"
#include "app/sources/programs/advice.hpp"
#include "app/sources/programs/device_code.hpp"
#include "tests/support/command.hpp"

namespace warpwalk {
namespace {

/// A test compiles its program once, and then finds it in the cache.
class StandIn : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!(is_nvcc() ? find_nvcc() : find_clang())) GTEST_SKIP() << "There is no " << GetParam();
  }

  static bool is_nvcc() { return GetParam() == "nvcc"; }

  static Json run(const std::string& line, const std::vector<std::string>& more = {}) {
    const Finished ran = call(
        fmt::format("run --json --check --device cpu --compiler {} {}", GetParam(), line), more);
    if (ran.output.empty()) throw Error(ran.errors);
    return ran.json();
  }

  static Json run_case(const std::string& name) {
    return run(fmt::format(
        "tests/standin/cases.cu --with tests/standin/other_unit.cu --time-limit {} -- {}",
        name == "host-loop" ? 0.3 : 60, name));
  }

  static int line_of_case(const std::string& name) {
    const std::string text = project_file("tests/standin/cases.cu");
    return 1 + std::count(text.begin(), text.begin() + text.find("// [" + name + "]"), '\n');
  }

  static void check_names() {
    const Json report = run_case("names");
    std::string buffers;
    for (const Json& buffer : report["buffers"])
      buffers += fmt::format("{}:{} ", buffer["name"].get<std::string>(),
                             buffer["type"].get<std::string>());
    EXPECT_EQ(buffers,
              "local:f32 global.indices[1][2]:i16 kept:i64 pair[1]:u32 passed:f64 owned:u8 ");
  }
};

INSTANTIATE_TEST_SUITE_P(With, StandIn, testing::Values("clang", "nvcc"),
                         [](const auto& test) { return test.param; });

TEST_P(StandIn, ReturnsTheErrorsOfARealGpu) {
  const std::string output = run("tests/standin/errors.cu")["output"];
  const std::string wanted = project_file("tests/standin/errors.txt");
  const std::vector<std::string_view> lines = split(output, '\n');
  const std::vector<std::string_view> wanted_lines = split(wanted, '\n');
  ASSERT_EQ(lines.size(), wanted_lines.size()) << output;
  int older_codes = 0;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    // The GPU ran CUDA 13. CUDA 12 has a code of its own for four impossible shapes.
    if (lines[at].starts_with("store<<<") && mentions(lines[at], "InvalidConfiguration")) {
      ++older_codes;
    } else {
      EXPECT_EQ(lines[at], wanted_lines[at]);
    }
  }
  EXPECT_TRUE(older_codes == 4 || (older_codes == 0 && is_nvcc())) << older_codes;
}

TEST_P(StandIn, HasTheDevicesLibrary) {
  const Json report = run("tests/standin/device_library.cu");
  EXPECT_EQ(report["output"], "939 checked, 0 failed\n");
  EXPECT_EQ(report["findings"], Json::array());
}

TEST_P(StandIn, ServesCorrectCallsAndNamesWrongOnes) {
  for (const auto& [name, output] : {std::pair("rows", "5 0 9 10 17 18 21 22 "),
                                     {"host-memory", "110 23 8"},
                                     {"variables", "52 701 52 701 "},
                                     {"managed-variable", "36"},
                                     {"printing", "host 1\ndevice 1\ncallback\ndevice 2\nhost 2\n"},
                                     {"repeats", "1 1 1 1 1 1 9 9 9 9 10 10 "},
                                     {"threads", "50 50 50 50 "},
                                     {"streams", "0 1 1 1 7"},
                                     {"pools", "24 1024 1 1"},
                                     {"device", "8.0 166912 2048 1 1, 9 4 1024 2"}}) {
    SCOPED_TRACE(name);
    const Json report = run_case(name);
    EXPECT_EQ(report["output"], output);
    EXPECT_EQ(report["findings"], Json::array());
  }
  EXPECT_EQ(run_case("refusals")["output"], "111111111");
  check_names();
  for (const auto& [name, kind, advice] :
       {std::tuple("too-long", "cuda-error", "Pass at most 12 bytes"),
        {"swapped", "cuda-error", "swap the pointers"},
        {"ampersand", "cuda-error", "Remove the &"},
        {"symbol", "cuda-error", "cudaMemcpyToSymbol"},
        {"freed-twice", "cuda-error", "Free it only once"},
        {"big-block", "bad-launch", "4,096 threads"},
        {"host-write", "bad-pointer", "values"},
        {"wrong-free", "bad-pointer", "cudaFree"},
        {"null", "bad-pointer", "address 0x0"},
        {"host-pointer", "bad-pointer", "host"},
        {"wild-index", "out-of-bounds", "values"},
        {"throw", "exception", "uncaught exception"},
        {"host-loop", "hang", "--time-limit"},
        {"graph", "cuda-error", "graphs"}}) {
    if (name == std::string_view("graph") && !is_nvcc()) continue;
    SCOPED_TRACE(name);
    const Json report = run_case(name);
    EXPECT_EQ(report["output"], "before");
    EXPECT_EQ(report["findings"].size(), 1U) << report["findings"];
    if (report["findings"].empty()) continue;
    const Json& finding = report["findings"][0];
    EXPECT_EQ(finding["kind"], kind);
    EXPECT_EQ(finding["line"], line_of_case(name));
    EXPECT_PRED2(mentions, finding["message"].get<std::string>(), advice);
  }
}

TEST_P(StandIn, RunsFilesThatShareDeviceCode) {
  const Scratch scratch;
  const std::string file = scratch.write("main.cu", R"(#include <stdio.h>
#ifdef VARIABLE
extern __constant__ int base;
#else
constexpr int base = 1;
#endif
__device__ int twice(int);
__global__ void say() { printf("%d", twice(base)); }
void start();
int main() { start(); cudaDeviceSynchronize(); }
)");
  const std::string other = scratch.write("other.cpp", R"(#ifdef VARIABLE
__constant__ int base = 21;
#endif
__device__ int twice(int x) { register int sum = x + x; return sum; }
)");
  const std::string start = scratch.write(
      "start.cpp", "__global__ void say();\nvoid start() { say << <1, 1 >> > (); }\n");
  EXPECT_EQ(run("--with", {other, "--with", start, file})["output"], "2");
  EXPECT_EQ(run("-DVARIABLE --with", {other, "--with", start, file})["output"], "42");
}

TEST(OlderCode, IsBuiltByWhicheverCompilerTakesIt) {
  if (!find_clang()) GTEST_SKIP() << "There is no clang.";
  const Scratch scratch;
  const Finished ran =
      call("run --json --device cpu", {scratch.write("old.cu", R"(#include <stdio.h>
int main() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  printf("%d", properties.clockRate);
  return cudaThreadSynchronize();
})")});
  ASSERT_EQ(ran.status, 0) << ran.errors;
  EXPECT_EQ(ran.json()["output"], "1000000");
  EXPECT_PRED2(mentions, call("run main.cpp").errors, "--with main.cpp");
}

TEST(DeviceCode, OnlyTheBracketsOfLaunchesAreClosedUp) {
  std::string text = "friend O& operator<< <A<B<T>> >(O&);\nk << <a, b >> > (c);";
  EXPECT_TRUE(close_up_launches(text));
  EXPECT_EQ(text, "friend O& operator<< <A<B<T>> >(O&);\nk <<< a, b  >>> (c);");
  EXPECT_FALSE(close_up_launches(text));
}

TEST(DeviceCode, AMissingFeatureIsNamed) {
  for (const auto& [message, advice] :
       {std::pair("unknown type name 'cudaGraph_t'", "cudaGraph_t belongs to graphs"),
        {"use of undeclared identifier 'tex2D'", "tex2D belongs to textures"},
        {"reference to __global__ function 'child' in __global__ function", "from the device"},
        {"identifier \"__shfl_down\" is undefined", "__shfl_down_sync"},
        {"use of undeclared identifier '__vadd4'", "nvcc needs no GPU"},
        {R"(class "cudaDeviceProp" has no member "clockRate")", "--compiler clang"}})
    EXPECT_PRED2(mentions, with_program_advice(message, false), advice);
}

}  // namespace
}  // namespace warpwalk
