// `why` on whole programs, whose explanations come from the observed data flow.
#include <set>
#include <sstream>

#include "tests/support/command.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

class ProgramWhy : public testing::Test {
 protected:
  /// Returns what the program printed.
  std::string record(const std::string& code) {
    const Finished done = call("run --device cpu --compiler clang --json --record",
                               {scratch.path("a.wwk"), scratch.write("a.cu", code)});
    EXPECT_EQ(done.status, 0) << done.errors;
    return done.json()["output"];
  }

  Finished why(const std::string& options) const {
    return call("why --device cpu --cell " + options, {scratch.path("a.wwk")});
  }
  Json explained(const std::string& options) const { return why(options + " --json").json(); }

  /// "a:1 b:2.x"
  static std::string names(const Json& cells) {
    std::string text;
    for (const Json& cell : cells) {
      text += fmt::format("{}{}:{}", text.empty() ? "" : " ", cell["buffer"].get<std::string>(),
                          cell["cell"].get<int>());
      if (cell.contains("member")) text += "." + cell["member"].get<std::string>();
    }
    return text;
  }

  Scratch scratch;
};

/// The program finds out by trial which inputs change each result. Equal values and zeros abound.
constexpr const char* sums_by_trial = R"(#include <cstdio>
#include <cstdlib>
constexpr int size = 192, results = 6;
__global__ void add(const int* in, int* out, unsigned seed) {
  __shared__ int tile[64];
  const int t = threadIdx.x, i = blockIdx.x * 64 + t;
  int sum = 0;
  for (int turn = 0; turn < 2; ++turn) {
    const int value = in[(i * 7 + turn * 50) % size];
    if ((i * seed >> (9 + turn)) % 3 == 0) sum += value;
    __syncthreads();
  }
  for (int distance = 1; distance < 8; distance *= 2) {
    const int other = __shfl_up_sync(0xffffffff, sum, distance);
    if (t % 32 >= distance) sum += other;
  }
  tile[t] = sum;
  __syncthreads();
  if (t < results) atomicAdd(&out[t], tile[(t * seed + blockIdx.x) % 64]);
}
int main() {
  int values[size], first[results], now[results], *in, *out;
  for (int& value : values) value = rand() % 3 - 1;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof now);
  for (int changed = -1; changed < size; ++changed) {
    if (changed >= 0) ++values[changed];
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof now);
    add<<<3, 64>>>(in, out, 2654435761u);
    cudaMemcpy(changed < 0 ? first : now, out, sizeof now, cudaMemcpyDeviceToHost);
    if (changed < 0) continue;
    --values[changed];
    for (int cell = 0; cell < results; ++cell) {
      if (now[cell] != first[cell]) printf("%d %d\n", cell, changed);
    }
  }
})";

TEST_F(ProgramWhy, ListsAnInputExactlyIfItChangesTheSum) {
  std::istringstream trials(record(sums_by_trial));
  std::map<int, std::vector<int>> changing;
  for (int cell = 0, input = 0; trials >> cell >> input;) changing[cell].push_back(input);
  ASSERT_EQ(changing.size(), 6);
  for (const auto& [cell, inputs] : changing) {
    const Json answer = explained(fmt::format("out:{} --step 6", cell));
    std::vector<int> listed_inputs;
    for (const Json& input : answer["inputs"]) listed_inputs.push_back(input["cell"]);
    EXPECT_EQ(listed_inputs, inputs) << cell;
    EXPECT_TRUE(answer["gaps"].empty() && answer["decided_by"].empty()) << answer;
  }
}

constexpr const char* structs_and_copies = R"(
struct Body { char tag; double place[4]; int mass; };
__global__ void weigh(const int* in, const int* order, Body* bodies) {
  const int i = threadIdx.x;
  bodies[i].place[3] = in[i];
  bodies[i].mass = in[order[i]];
}
__global__ void turn(const Body* bodies, Body* turned) { turned[threadIdx.x] = bodies[3 - threadIdx.x]; }
__global__ void take(const Body* turned, int* masses) { masses[threadIdx.x] = turned[threadIdx.x].mass; }
__global__ void mix(const int* grid, const int* fresh, int* out) { out[0] = grid[0] + grid[5] + fresh[1]; }
int main() {
  int values[8] = {10, 11, 12, 13, 14, 15, 16, 17}, places[4] = {7, 6, 5, 4};
  int *in, *order, *masses, *grid, *fresh, *out;
  Body *bodies, *turned;
  cudaMalloc(&in, 32);
  cudaMalloc(&order, 16);
  cudaMalloc(&masses, 16);
  cudaMalloc(&grid, 32);
  cudaMalloc(&fresh, 16);
  cudaMalloc(&out, 4);
  cudaMalloc(&bodies, 4 * sizeof(Body));
  cudaMalloc(&turned, 4 * sizeof(Body));
  cudaMemcpy(in, values, 32, cudaMemcpyHostToDevice);
  cudaMemcpy(order, places, 16, cudaMemcpyHostToDevice);
  weigh<<<1, 4>>>(in, order, bodies);
  turn<<<1, 4>>>(bodies, turned);
  take<<<1, 4>>>(turned, masses);
  cudaMemset(grid, 0, 32);
  cudaMemcpy2D(grid + 1, 16, masses, 8, 8, 2, cudaMemcpyDeviceToDevice);
  mix<<<1, 1>>>(grid, fresh, out);
})";

TEST_F(ProgramWhy, NeverTakesAValueLikeTheFillForUnwritten) {
  record(R"(
__global__ void store(int* cells) {
  __shared__ int tile[2];
  tile[0] = -16843010;
  __syncthreads();
  cells[1] = tile[0];
  cells[2] = -16843011;
  atomicAdd(&cells[2], 1);
}
int main() {
  int fill = -16843010, *cells;
  cudaMalloc(&cells, 16);
  cudaMemcpy(cells, &fill, 4, cudaMemcpyHostToDevice);
  store<<<1, 1>>>(cells);
})");
  const auto dumped = [&](const std::string& buffer, int step) {
    call(fmt::format("run --device cpu --step {} --dump", step),
         {buffer + "=" + scratch.path("a.txt"), scratch.path("a.wwk")});
    return scratch.read("a.txt");
  };
  EXPECT_EQ(dumped("tile", 2), "-16843010\nNA\n");
  EXPECT_EQ(dumped("cells", 2), "-16843010\nNA\nNA\nNA\n");
  EXPECT_EQ(dumped("cells", 3), "-16843010\n-16843010\n-16843010\nNA\n");
  EXPECT_EQ(explained("cells:1")["value"], -16843010);
  EXPECT_TRUE(explained("cells:3")["value"].is_null());
}

TEST_F(ProgramWhy, FollowsOneMemberThroughStructsCopiesAndFills) {
  record(structs_and_copies);
  const Json copy = explained("grid:5");
  EXPECT_EQ(copy["value"], 16);
  EXPECT_EQ(names(copy["inputs"]), "in:6");
  EXPECT_EQ(names(copy["decided_by"]), "order:1");
  EXPECT_EQ(names(copy["chain"]), "grid:5 masses:2 turned:2.mass bodies:1.mass");
  for (const Json& write : copy["chain"])
    EXPECT_TRUE(write["copied"] == true && write["value"] == 16) << write;
  EXPECT_TRUE(copy["chain"][0]["thread"].is_null());
  EXPECT_EQ(names(copy["chain"][3]["decided_by"]), "order:1");

  const Json sum = explained("out:0");
  EXPECT_EQ(names(sum["inputs"]), "in:6");
  EXPECT_EQ(names(sum["unwritten"]), "fresh:1");
  EXPECT_EQ(sum["writes"][0]["copied"], false);
  const std::string text = why("out:0").output;
  for (const char* part : {"in[6], which the host copied in at step 1", "set in step 6",
                           "fresh[1], which nothing had written"})
    EXPECT_TRUE(mentions(text, part)) << text;
  EXPECT_TRUE(explained("grid:0")["inputs"].empty());
  EXPECT_EQ(names(explained("in:2")["inputs"]), "in:2");

  EXPECT_EQ(names(explained("in:6 --step 2 --forwards")["onward"]["chain"]),
            "bodies:1.mass turned:2.mass masses:2 grid:5 out:0");
  EXPECT_TRUE(explained("order:1 --step 2 --forwards")["onward"]["chain"].empty());
}

constexpr const char* large_launches = R"(#include <vector>
constexpr int size = 1 << 19, blocks = size / 256;
__global__ void twice(const int* in, int* out) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  out[i] = 2 * in[i];
}
__global__ void race(const int* in, int* raced) {
  if (threadIdx.x == 0) raced[0] = in[blockIdx.x];
}
__global__ void relay(const int* in, volatile int* sums) {
  if (threadIdx.x == 0 && blockIdx.x < 20) sums[blockIdx.x + 1] = sums[blockIdx.x] + in[blockIdx.x];
}
int main() {
  std::vector<int> values(size);
  for (int i = 0; i < size; ++i) values[i] = i;
  int *in, *out, *raced, *sums;
  cudaMalloc(&in, 4 * size);
  cudaMalloc(&out, 4 * size);
  cudaMalloc(&raced, 4);
  cudaMalloc(&sums, 4 * 32);
  cudaMemcpy(in, values.data(), 4 * size, cudaMemcpyHostToDevice);
  cudaMemset(sums, 0, 4 * 32);
  twice<<<blocks, 256>>>(in, out);
  race<<<8 * blocks, 256>>>(in, raced);
  relay<<<blocks, 32>>>(in, sums);
})";

TEST_F(ProgramWhy, IsExactWhereBlocksRaceOrCommunicate) {
  record(large_launches);
  EXPECT_EQ(names(explained("out:300000")["inputs"]), "in:300000");
  const Json raced = explained("raced:0");
  EXPECT_EQ(names(raced["inputs"]), fmt::format("in:{}", raced["value"].get<int>()));
  const Json relayed = explained("sums:4");
  EXPECT_EQ(names(relayed["inputs"]), "in:0 in:1 in:2 in:3");
  EXPECT_TRUE(relayed["gaps"].empty() && relayed["notes"].empty()) << relayed;
  EXPECT_EQ(names(explained("in:17 --step 4 --forwards")["onward"]["chain"]),
            "sums:18 sums:19 sums:20");
}

}  // namespace
}  // namespace warpwalk
