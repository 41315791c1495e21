// `warp`, and `run` and `why` at a line, on one recorded program.
#include <algorithm>

#include "app/io/files.hpp"
#include "tests/support/command.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

/// Step 1 is the copy, 2 ends at the barrier, and 3 ends the launch.
constexpr const char* program_with_a_loop = R"(__global__ void sum(const int* in, int* out) {
  __shared__ int tile[40];
  int t = threadIdx.x;
  int own = in[blockIdx.x * 40 + t];
  tile[t] = own;
  __syncthreads();
  int total = own + tile[39 - t];
  for (int turn = 0; turn < 9; ++turn) {
    if (t % 2 == 0)
      out[blockIdx.x * 40 + t] = total + turn;
  }
}
int main() {
  int values[80], *in, *out;
  for (int i = 0; i < 80; ++i) values[i] = 100 + i;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  sum<<<2, 40>>>(in, out);
})";

class RecordedSum {
 public:
  RecordedSum() {
    EXPECT_EQ(call("run --device cpu --compiler clang --record",
                   {scratch_.path("a.wwk"), scratch_.write("a.cu", program_with_a_loop)})
                  .status,
              0);
  }

  Finished operator()(const std::string& command) const {
    return call(command + " --device cpu", {scratch_.path("a.wwk")});
  }

  Json cell(const std::string& name, const std::string& where) const {
    return (*this)("why --json --cell " + name + " " + where).json()["value"];
  }
  std::string dumped(const std::string& buffer, const std::string& where) const {
    const std::string path = scratch_.path("dump.txt");
    EXPECT_EQ((*this)("run --dump " + buffer + "=" + path + " " + where).status, 0);
    Progress progress;
    return read_file(path, progress);
  }

 private:
  Scratch scratch_;
};

void expect_lines(const RecordedSum& sum) {
  const Json warp = sum("warp --step 3 --thread 1:34 --json").json();
  EXPECT_EQ(warp["block"], 1);
  EXPECT_EQ(warp["warp"], 1);
  ASSERT_EQ(warp["lines"].size(), 1U + 9 * 3 + 1);
  const Json& write = warp["lines"][3];
  EXPECT_EQ(write["file"], "a.cu");
  EXPECT_EQ(write["line"], 10);
  EXPECT_EQ(write["lanes"], Json({0, 2, 4, 6}));
  EXPECT_EQ(write["variables"]["own"][2], 174) << "It was set before the barrier.";
  EXPECT_EQ(write["variables"]["own"].size(), 32U);
  EXPECT_TRUE(write["variables"]["own"][8].is_null());
  EXPECT_EQ(write["writes"][1],
            Json({{"lane", 2}, {"buffer", "out"}, {"cell", 74}, {"value", 319}}));
  EXPECT_EQ(sum("warp --step 3 --line 4 --json").json()["lines"].size(), 4U);
  const std::string text = sum("warp --step 3 --thread 1:34").output;
  for (const char* part : {"#-#-#-#-", "total = 319 = 174 + 145", "passes 3 to 8"})
    EXPECT_NE(text.find(part), std::string::npos) << part << " in\n" << text;
}

void expect_buffers_at_lines(const RecordedSum& sum) {
  EXPECT_EQ(sum.dumped("out", "--step 3 --line 0"), sum.dumped("out", "--step 2"));
  EXPECT_TRUE(sum.dumped("out", "--step 3 --line 7").starts_with("240\nNA\n240\n"));
  EXPECT_TRUE(sum.cell("tile:41", "--step 2 --thread 1:0 --line 2").is_null());
  EXPECT_EQ(sum.cell("tile:41", "--step 2 --thread 1:0 --line 3"), 141);
  EXPECT_EQ(sum.cell("out:74", "--step 3 --thread 1:34 --line 10"), 321);
}

void expect_explanations(const RecordedSum& sum) {
  const Json total = sum("why --step 3 --thread 1:34 --line 1 --variable total --json").json();
  EXPECT_EQ(total["writes"][0]["arithmetic"], "319 = 174 + 145");
  EXPECT_EQ(total["writes"][0]["formula"], "own + tile[5]");
  EXPECT_EQ(total["inputs"],
            Json::parse(R"([{"buffer": "in", "cell": 45}, {"buffer": "in", "cell": 74}])"));
  const Json write = sum("why --cell out:74 --json").json()["writes"][0];
  EXPECT_EQ(write["arithmetic"], "327 = 319 + 8");
  EXPECT_EQ(write["decisions"][0]["arithmetic"], "34 % 2 == 0");
  EXPECT_EQ(write["decisions"].back()["kind"], "index");
}

TEST(WarpCommand, FollowsALab) {
  const std::string scan =
      " scan --device cpu --set variant=shuffle --values=5,-16843010,0,1 --step 1";
  const Json lines = call("warp --json" + scan).json()["lines"];
  EXPECT_EQ(std::ranges::count_if(lines, [](const Json& row) { return row.contains("shuffles"); }),
            5);
  EXPECT_EQ(lines[0]["variables"]["in"][0], "&input[0]");
  EXPECT_EQ(lines[0]["variables"]["i"][31], 31);
  EXPECT_TRUE(call("why --json --cell output:0 --line 2" + scan).json()["value"].is_null());
  // A cell that is given the value of the fill is written from that line on.
  const std::string sort =
      "why bitonic --device cpu --set variant=shared --set type=i32 --values=-16843010,3 --json "
      "--cell tile:0 --step 1 --line ";
  EXPECT_TRUE(call(sort + "1").json()["value"].is_null());
  EXPECT_EQ(call(sort + "end").json()["value"], -16843010);
}

// The program is compiled once for all of these.
TEST(WarpCommand, ShowsLinesBuffersAndArithmetic) {
  const RecordedSum sum;
  expect_lines(sum);
  expect_buffers_at_lines(sum);
  expect_explanations(sum);
  for (const auto& [command, cause] : {std::pair("warp --step 1", "--step 2"),
                                       {"warp --step 0", "the input"},
                                       {"warp --thread 2:0", "2 blocks"},
                                       {"warp --thread 0:40", "40 threads"},
                                       {"run --line 30", "29 lines"},
                                       {"why --variable none", "total"},
                                       {"why", "--cell"}}) {
    const Finished refused = sum(command);
    EXPECT_EQ(refused.status, 2) << command;
    EXPECT_NE(refused.errors.find(cause), std::string::npos) << refused.errors;
  }
}

}  // namespace
}  // namespace warpwalk
